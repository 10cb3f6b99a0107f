// Exports in the shapes that providers write, with made-up data.
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { tempFolder } from '@trimtab/testbed';
import { parseAllDocuments } from 'yaml';
import { runCommand } from '../src/import/command.ts';
import { startStockNamed } from './named.ts';

const folder = tempFolder('exports');
afterAll(() => folder.remove());

async function run(command, file, text, ...options) {
  folder.write({ [file]: text });
  return runCommand([command, join(folder.path, file), ...options]);
}

const soa = 'SOA ns1.example.net. dns.example.net. 1 7200 900 1209600 300';
const apex = `$ORIGIN example.com.\n@ 900 IN ${soa}\n@ 60 IN NS ns1.example.net.\n`;
const route53 = (Name, Type, values, more = {}) => ({
  Name,
  Type,
  TTL: 60,
  ResourceRecords: values.map((Value) => ({ Value })),
  ...more,
});
const google = (name, type, data) =>
  `---\nkind: dns#resourceRecordSet\nname: ${name}\n${data}\nttl: 60\ntype: ${type}\n`;

it.each([
  [
    'Cloudflare',
    'export.txt',
    `;; Domain:     example.com.\nexample.com\t3600\tIN\t${soa}\nexample.com.\t60\tIN\tNS\tns1.example.net.
www.example.com.\t1\tIN\tA\t192.0.2.1 ; cf_tags=cf-proxied:true\nexample.com.\t1\tIN\tCNAME\tsite.example.net. ; cf_tags=cf-proxied:true
m.example.com.\t1\tIN\tCNAME\ta.example.net.\nm.example.com.\t60\tIN\tTXT\t"1"`,
    ['m 1', 'www 192.0.2.1 300'],
    [
      /export.txt:4: www.example.com. was behind Cloudflare's proxy/,
      /CNAME site.example.net.\n.*apex/,
      /CNAME a.example.net.\n.*alone/,
      /4 of the 6/,
    ],
  ],
  [
    'cli53',
    'zone',
    `${apex}app 86400 AWS ALIAS A lb.example.net. Z0 false\n 60 IN TXT "kept"\n\\052.example.com. 60 IN A 192.0.2.1\n@ 60 IN MX 10 mail.example.com
api 60 IN A 192.0.2.2 ; AWS routing="FAILOVER" failover="PRIMARY" identifier="a"\napi 60 IN A 192.0.2.3 ; AWS routing="FAILOVER" failover="SECONDARY" identifier="b"
w 60 IN CNAME a.example.net. ; AWS routing="WEIGHTED" weight=1\nw 60 IN CNAME b.example.net. ; AWS routing="WEIGHTED" weight=1`,
    ['* 192.0.2.1', '@ 10 mail.example.com.example.com.', 'api 192.0.2.2', 'app kept', 'w a.example.net.'],
    [
      /ALIAS A lb.*\n.*addresses of its target/,
      /192.0.2.3\n.*standby for 192.0.2.2/,
      /mail.example.com has no final dot/,
      /b.example.net.\n.*only one CNAME/,
      /weighted routing/,
    ],
  ],
  [
    'Route 53',
    'records.json',
    JSON.stringify({
      ResourceRecordSets: [
        route53('example.com.', 'SOA', [soa.slice(4)]),
        route53('example.com.', 'NS', ['ns1.example.net.']),
        route53('\\052.example.com.', 'CNAME', ['a.example.net']),
        route53('t.example.com.', 'TXT', ['"a\\073b"']),
        { Name: 'example.com.', Type: 'A', AliasTarget: { DNSName: 'lb.example.net.' } },
      ],
    }),
    ['* a.example.net.', 't a;b'],
    [/ALIAS A lb.example.net./],
  ],
  [
    'Google',
    'records.yaml',
    google('example.com.', 'SOA', `rrdatas:\n- ${soa.slice(4)}`) +
      google('example.com.', 'NS', 'rrdatas: [ns1.example.net.]') +
      google('t.example.com.', 'TXT', `rrdatas:\n- '"ü b"'`) +
      google('geo.example.com.', 'A', 'routingPolicy: {geo: {}}'),
    ['t ü b'],
    [/geo.example.com.*\n.*routing policy/],
  ],
  [
    "Azure's command line",
    'zone.txt',
    `; Exported zone file from Azure DNS\n$TTL 300\n$ORIGIN example.com.\n    \n@ 3600 IN SOA ns1.example.net. dns.example.net (\n 1 ; serial\n 3600\n 300\n 2419200\n 300\n )\n
  60 AZURE ALIAS A /subscriptions/0/resourceGroups/a\n  60 IN NS ns1.example.net.\nwww 60 IN A 192.0.2.1\n    60 IN A 192.0.2.2`,
    ['www 192.0.2.1,192.0.2.2'],
    [/ALIAS A \/subscriptions/],
  ],
  [
    "Azure's portal",
    'AzurePublicDnsZone-example.com1.txt',
    '$TTL 86400\n$ORIGIN example.com\n@\t 3600\t\tIN\tSOA\tSOA\tns1.example.net.\t(\n\t0\t ;serial\n\t21600\n\t3600\n\t604800\n\t86400\n)\n@\t60\tIN\tNS\tns1.example.net.\nwww\t60\tIN\tA\t192.0.2.1',
    ['www 192.0.2.1'],
    [],
  ],
  [
    'GoDaddy',
    'example.com.txt',
    `${apex}@\t600\t IN \tA\tWebsiteBuilder Site\n_sip._tls.@\t60\t IN \tSRV\t1\t2\t443\tsip.example.net.\nwww\t60\t IN \tCNAME\t@`,
    ['_sip._tls 1 2 443 sip.example.net.', 'www example.com.'],
    [/WebsiteBuilder Site\n.*own hosting/],
  ],
  [
    'Hetzner',
    'example.com.zone',
    `$ORIGIN example.com.\n$TTL 60\n@\t\tIN\t${soa}\n@\t\tIN\tNS\tns1.example.net.\n@ IN HTTPS 1 . alpn=h2`,
    ['@ HTTPS 1 . alpn="h2"'],
    [],
  ],
  [
    'PowerDNS',
    'list',
    `$ORIGIN .\nexample.com\t60\tIN\t${soa.replaceAll('. ', ' ')}\nexample.com\t60\tIN\tNS\tns1.example.net.\nexample.com\t60\tIN\tMX\t1 mx.example.net
example.com\t60\tIN\tALIAS\tlb.example.net\nup.example.com\t60\tIN\tLUA\tA "ifportup(443, {'192.0.2.1'})"`,
    ['@ 1 mx.example.net.'],
    [/ALIAS lb/, /LUA A.*\n.*script/],
  ],
  [
    'Windows',
    'example.com.dns',
    `;  Database file example.com.dns for example.com zone.\r\n@  IN  SOA ns1.example.net. dns.example.net. (\r\n 42 ; serial\r\n 900\r\n 600\r\n 86400\r\n 60 ) ; default TTL\r\n@  NS\tns1.example.net.\r
@  0\tWINS\tL2 C900 (\r\n 192.0.2.9 )\r\ngc._msdcs [AGE:3634567]\t600\tA\t192.0.2.1\r\n  [AGE:3634567]\t600\tAAAA\t2001:db8::1\r\n`,
    ['gc._msdcs A 192.0.2.1 600', 'gc._msdcs AAAA 2001:db8::1 600'],
    [/WINS L2.*\n.*only Windows/],
  ],
])("%s's export is imported, and what cannot be is named", async (_, file, text, records, notes) => {
  const { exitCode, stdout, stderr } = await run('import', file, text);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr });
  const specs = parseAllDocuments(stdout).map((document) => document.toJS().spec);
  expect(specs.pop()).toMatchObject({
    zoneName: 'example.com',
    soaRecord: { adminEmail: expect.stringMatching(/^\w+\.example\.\w+\.$/) },
  });
  expect(specs.map((spec) => Object.values(spec).join(' ')).sort()).toEqual(records);
  expect(notes.filter((note) => !note.test(stderr))).toEqual([]);
});

it.each([
  [Buffer.from(`\uFEFF${apex}`, 'utf16le'), 'it is UTF-16'],
  ['{"result": []}', 'is not a zone file, or the output of'],
  [JSON.stringify([route53('a.', 'TXT', ['a\n$INCLUDE /etc/passwd'])]), 'more than one line'],
])('a file that is no export is refused by its cause (%#)', async (text, cause) => {
  expect(await run('import', 'example.com.txt', text)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(cause),
  });
});

it('a server is read by a signed transfer, and compared with a file with or without one', async () => {
  const key = `key "move" {\n\talgorithm hmac-sha256;\n\tsecret "${Buffer.alloc(32).toString('base64')}";\n};\n`;
  const common = `${apex}$GENERATE 1-1500 host-$ 60 CNAME www\nsub 60 NS ns.sub\nns.sub 60 A 192.0.2.3\n@ 60 MX 1 www\n`;
  const served = `${common}www 60 A 192.0.2.1\nonly 60 TXT "here"\n`;
  const named = await startStockNamed(
    `${key} zone "example.com" { type primary; file "zone"; allow-transfer { key move; }; check-integrity no; };`,
    { zone: served },
  );
  folder.write({ key });
  const [server, withKey] = [`127.0.0.1:${named.port}`, ['--key', join(folder.path, 'key')]];
  try {
    const from = ['import', '--from', server, '--zone', 'example.com'];
    expect(await runCommand([...from, ...withKey])).toEqual(await run('import', 'same', served));
    expect((await runCommand(from)).stderr).toContain('answered the transfer of example.com with REFUSED');

    expect(await run('diff', 'same', served, '--server', server, ...withKey)).toMatchObject({
      exitCode: 0,
      stdout: '',
    });
    const edited = `${common.replace('1500', '3')}www 60 A 192.0.2.2\nnew 60 A 192.0.2.4\n`;
    const found = [
      '- new.example.com. A 192.0.2.4',
      '+ www.example.com. A 192.0.2.1',
      '- www.example.com. A 192.0.2.2',
      '',
    ];
    expect(await run('diff', 'edited', edited, '--server', server)).toEqual({
      exitCode: 1,
      stdout: found.join('\n'),
      stderr: expect.stringContaining('gives no transfer'),
    });
    expect((await run('diff', 'edited', edited, '--server', server, ...withKey)).stdout).toContain(
      '+ only.example.com. TXT "here"',
    );
    expect(
      (await run('diff', 'other', apex.replace('example.com', 'other.test'), '--server', server)).stderr,
    ).toContain('does not serve the zone other.test');
  } finally {
    await named.stop();
  }
});
