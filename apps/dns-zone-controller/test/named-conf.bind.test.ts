import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { InvalidData } from '@trimtab/zone-data/names';
import * as fc from 'fast-check';
import { resolveSettings } from '../src/servers/instance-settings.ts';
import { buildKeyring } from '../src/servers/keyring.ts';
import { renderConfig } from '../src/servers/named-conf.ts';
import { bindEnvironment, run, writeConfig } from './named.ts';

const instance = { metadata: { name: 'main', namespace: 'dns', uid: 'u' }, spec: { role: 'primary' } };

function render(spec, address = '192.0.2.1') {
  return renderConfig(resolveSettings(instance, { metadata: { name: 'c' }, spec }), { address, ports: [5353, 5354] });
}

/** The configuration as BIND reads it, on one line. It rejects if BIND does, and a warning is as bad. */
async function checked(files, algorithm = 'hmac-sha256') {
  const keyring = buildKeyring(instance, { algorithm, secret: Buffer.alloc(32) }, undefined, []);
  const keys = Object.entries(keyring.files).map(([name, text]) => [name.slice(keyring.keyId.length + 1), text]);
  const folder = writeConfig({ ...files, ...Object.fromEntries(keys) });
  const check = run('named-checkconf', ['-p', join(folder.path, 'named.conf')], { env: bindEnvironment });
  const { stdout, stderr } = await check.finally(folder.remove);
  expect(stdout + stderr).not.toContain(`${folder.path}/named.conf.options:`);
  expect(stdout + stderr).not.toMatch(/deprecated|obsolete/);
  return stdout.replaceAll(/\s+/g, ' ');
}

it('closes recursion and transfers by default', async () => {
  const config = await checked(render({}, '2001:db8::1'));
  expect(config).toContain('recursion no;');
  expect(config).toContain('allow-transfer { key "main.dns.transfer"; };');
  expect(config).toContain('2001:db8::1 port 5354 key "main.dns.transfer"');
});

it('carries every option', async () => {
  const global = {
    recursion: true,
    allowQuery: ['! 192.0.2.7', 'office', '2001:DB8::/32'],
    allowTransfer: ['none'],
    forwarders: ['192.0.2.53', '2001:db8::53 port 5353'],
    listenOn: ['0.0.0.0/0'],
    listenOnV6: [],
    dnssec: { validation: true },
  };
  const config = await checked(render({ global, acls: { office: ['198.51.100.0/24', 'localhost'] } }));
  for (const statement of [
    'acl "office" { 198.51.100.0/24; "localhost"; };',
    'recursion yes;',
    'empty-zones-enable no;',
    'dnssec-validation auto;',
    'allow-query { key "main.dns.transfer"; !192.0.2.7/32; "office"; 2001:db8::/32; };',
    'forwarders { 192.0.2.53; 2001:db8::53 port 5353; };',
    'listen-on port 5353 { 0.0.0.0/0; };',
    'listen-on-v6 port 5353 { };',
  ]) {
    expect(config).toContain(statement);
  }
});

it.each(['hmac-sha1', 'hmac-sha224', 'hmac-sha384', 'hmac-sha512', 'hmac-md5'])(
  'takes an rndc key of %s',
  async (algorithm) => {
    expect(await checked(render({}), algorithm)).toContain(`key "bindy-operator" { algorithm "${algorithm}";`);
  },
);

it.each([
  [{ global: { allowQuery: ['10.0.0.1/8'] } }, 'write 10.0.0.0/8'],
  [{ global: { allowTransfer: ['10.0.0.0/33'] } }, 'allowTransfer: "10.0.0.0/33" is not an address'],
  [{ global: { listenOn: ['office'] } }, 'listenOn: "office"'],
  [{ global: { forwarders: ['dns.example.net'] } }, 'forwarders: "dns.example.net"'],
  [{ acls: { 'a" { any; }; #': [] } }, 'acls: '],
  [{ acls: { Any: [] } }, 'is taken'],
])('refuses %j, naming the value', (spec, cause) => {
  expect(() => render(spec)).toThrow(cause);
});

it('refuses whatever BIND would, and lets no text add a statement', async () => {
  const pieces = [
    ...'!/.:;{}"\\#\n ',
    'any',
    'key',
    'port',
    '0',
    '8',
    '53',
    '128',
    '10.0.0.0',
    '::',
    '::ffff:',
    'fe80::',
  ];
  const entries = fc.oneof(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 4 }), fc.ipV6(), fc.ipV4Extended());
  const samples = await fc.sample(entries, { seed: 1, numRuns: 5000 });
  const isAccepted = (field) => (entry) => {
    try {
      return Boolean(render({ global: { [field]: [entry] } }));
    } catch (error) {
      if (error instanceof InvalidData) return false;
      throw error;
    }
  };
  const fields = ['allowQuery', 'forwarders', 'listenOn', 'listenOnV6'];
  const global = Object.fromEntries(fields.map((field) => [field, samples.filter(isAccepted(field))]));
  const shapeOf = (config) => config.replaceAll(/[^{}]/g, '');
  const plain = render({ global: Object.fromEntries(fields.map((field) => [field, ['192.0.2.1']])) });
  expect(global.allowQuery.length).toBeGreaterThan(100);
  expect(shapeOf(await checked(render({ global })))).toBe(shapeOf(await checked(plain)));
});
