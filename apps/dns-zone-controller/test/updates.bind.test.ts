// Dynamic updates by nsupdate and lego, and a stock BIND as a secondary outside the cluster.
import { X509Certificate } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import {
  codeBlocks,
  eventually,
  loopbackCertificate,
  onFreePort,
  runShellExamples,
  startServerProcess,
  tempFolder,
} from '@trimtab/testbed';
import { parse } from 'yaml';
import { recordKinds } from '../src/api/records.ts';
import { dig, run, startStockNamed } from './named.ts';
import { address, messageOf, onMain, World } from './world.ts';

const folder = tempFolder('updates');
const secretOf = (fill) => Buffer.alloc(32, fill).toString('base64');
let world, controller, main, zone, acmeSecret;

const putKey = (namespace, name, algorithm, fill, keyName = name) =>
  world.client.apply(kinds.Secret, {
    metadata: { namespace, name },
    stringData: { 'key-name': keyName, algorithm, secret: `${secretOf(fill)}\n` },
  });
const stored = async () =>
  (await world.client.list(recordKinds.DNS, { namespace: 'dns' }))
    .map(({ spec }) => `${spec.name} ${spec.ttl} ${spec.type} ${spec.values.join(',')}`)
    .sort();

/** Returns `done`, or the server's refusal. */
async function nsupdate(commands: string, key = `hmac-sha512:admin:${secretOf(1)}`) {
  folder.write({
    commands: `server ${zone.status.updateAddress.replace(':', ' ')}\n${commands.replaceAll('; ', '\n')}\nsend\n`,
  });
  return run('nsupdate', [...(key ? ['-y', key] : []), join(folder.path, 'commands')]).then(
    () => 'done',
    ({ stdout, stderr }) => /update failed: (\S+)/.exec(stdout + stderr)?.[1] ?? stdout + stderr,
  );
}

beforeAll(async () => {
  world = await World.start();
  controller = await world.startController();
  await Promise.all(['dns', 'other'].map((name) => world.namespace(name)));
  main = await world.instance('dns', 'main');
  const blocks = codeBlocks('docs/dns/updates.md').filter(({ heading }) => heading === 'Admit a key');
  await runShellExamples(blocks, { env: { KUBECONFIG: world.plane.kubeconfig, KUBECACHEDIR: folder.path } });
  acmeSecret = atob((await world.client.get(kinds.Secret, { namespace: 'dns', name: 'acme' })).data.secret);
  await putKey('dns', 'admin', 'HMACSHA512', 1);
  const dynamicUpdates = [
    ...parse(blocks.find(({ language }) => language === 'yaml').text).spec.dynamicUpdates,
    { keySecretRef: { name: 'admin' }, names: ['*'], types: ['a', 'MX', 'CNAME', 'TXT', 'TLSA'] },
  ];
  zone = await world.reaches(
    await world.zone('dns', 'up.test', { ...onMain, dynamicUpdates, dnssecPolicy: 'default' }),
  );
  await world.reaches(await world.record(zone, 'A', 'www', address('www', '192.0.2.1')));
}, 600_000);
afterAll(() => world?.stop().finally(folder.remove));

it('an update is stored before it is acknowledged, and its prerequisites see the one before', async () => {
  const steps = [
    [
      'prereq nxdomain a.up.test; add a.up.test 60 A 192.0.2.2; add a.up.test 60 MX 1 A.up.test',
      'done',
      ['a 60 A 192.0.2.2', 'a 60 MX 1 a.up.test.'],
    ],
    ['prereq nxdomain a.up.test; add a.up.test 60 A 192.0.2.3', 'YXDOMAIN'],
    ['prereq nxrrset www.up.test A; add a.up.test 60 A 192.0.2.3', 'YXRRSET'],
    ['prereq yxrrset a.up.test A 192.0.2.9; del a.up.test', 'NXRRSET'],
    ['prereq yxdomain b.up.test; del a.up.test', 'NXDOMAIN'],
    ['add a.up.test 60 CNAME www.up.test', 'done'],
    [
      'prereq yxrrset a.up.test A 192.0.2.2; add a.up.test 5 A 192.0.2.3; del a.up.test MX',
      'done',
      ['a 5 A 192.0.2.2,192.0.2.3'],
    ],
    ['add b.up.test 5 A 192.0.2.3; del www.up.test A', 'REFUSED'],
    ['add b.up.test 5 A 192.0.2.3; add b.up.test 5 NS www.up.test', 'REFUSED'],
    ['add up.test 5 A 192.0.2.3', 'REFUSED'],
    ['zone up.test; add a.other.test 5 A 192.0.2.3', 'NOTZONE'],
    ['del a.up.test A 192.0.2.2; add t.up.test 5 TXT "a;b\\255"', 'done', ['a 5 A 192.0.2.3', 't 5 TXT "a;b\\255"']],
    ['del a.up.test; del t.up.test TXT', 'done', []],
    ['prereq nxdomain a.up.test; add a.up.test 5 CNAME www.up.test', 'done', ['a 5 CNAME www.up.test.']],
  ];
  let expected;
  for (const [commands, reply, after] of steps) {
    expected = after ?? expected;
    expect([commands, await nsupdate(commands), await stored()]).toEqual([commands, reply, expected]);
  }
  await world.expectAnswer(main, 'a.up.test', ['www.up.test'], 'CNAME');
  expect(await nsupdate('del a.up.test')).toBe('done');
});

it('a key changes only what it is listed for, in its own zone, and reads nothing', async () => {
  await putKey('other', 'theirs', 'hmac-md5', 2, 'acme');
  const theirs = await world.zone('other', 'their.test', {
    dynamicUpdates: [{ keySecretRef: { name: 'theirs' }, names: ['*'], types: ['TXT'] }],
  });
  await world.reaches(theirs, 'NoInstances');
  const [acme, namesake] = [`hmac-sha256:acme:${acmeSecret}`, `hmac-md5:acme:${secretOf(2)}`];
  for (const [commands, key, reply] of [
    ['add _acme-challenge.up.test 5 CNAME a.example.', acme, 'REFUSED'],
    ['add x_acme-challenge.up.test 5 TXT a', acme, 'REFUSED'],
    ['add a._acme-challenge.up.test 5 TXT a', acme, 'REFUSED'],
    ['add _acme-challenge.up.test 5 TXT a', namesake, 'REFUSED'],
    ['add _acme-challenge.up.test 5 TXT a', '', 'REFUSED'],
    ['add _acme-challenge.up.test 5 TXT a', `hmac-sha256:acme:${secretOf(3)}`, 'NOTAUTH(BADSIG)'],
  ])
    expect([commands, await nsupdate(`zone up.test; ${commands}`, key)]).toEqual([commands, reply]);
  expect(await stored()).toEqual([]);
  expect(await nsupdate('add a.their.test 5 TXT a', namesake)).toBe('done');
  expect(
    (await dig(Number(zone.status.updateAddress.split(':')[1]), '-y', acme, 'up.test', 'AXFR')).join(),
  ).not.toContain('www');

  await world.client.delete(kinds.Secret, { namespace: 'other', name: 'theirs' });
  await eventually(async () => expect(messageOf(await world.read(theirs), 'Degraded')).toContain('other/theirs'));
  expect(await nsupdate('zone their.test; del a.their.test', namesake)).toBe('NOTAUTH(BADKEY)');
});

it('an update that cannot be stored is not acknowledged', async () => {
  controller.proxy.intercept = ({ isWrite, path }) =>
    isWrite && path.includes('dnsrecords') ? { status: 403 } : undefined;
  const heal = () => (controller.proxy.intercept = undefined);
  expect(await nsupdate('add a.up.test 5 A 192.0.2.1').finally(heal)).toBe('SERVFAIL');
});

it('lego gets a wildcard certificate from Pebble', async () => {
  const resolver = `127.0.0.1:${world.portOf(main.metadata)}`;
  await onFreePort(async ({ port, release }) => {
    const pebble = { listenAddress: `127.0.0.1:${port}`, certificate: 'cert', privateKey: 'key' };
    folder.write({ ...loopbackCertificate(), 'pebble.json': JSON.stringify({ pebble }) });
    const server = await startServerProcess({
      ...{ program: 'pebble', args: ['-config', 'pebble.json', '-dnsserver', resolver], cwd: folder.path },
      ...{
        env: { PEBBLE_VA_NOSLEEP: '1', PEBBLE_WFE_NONCEREJECT: '0' },
        log: join(folder.path, 'pebble.log'),
        ready: 'ACME directory',
      },
    });
    const env = {
      ...{
        PATH: process.env.PATH,
        LEGO_CA_CERTIFICATES: 'cert',
        RFC2136_NAMESERVER: zone.status.updateAddress,
        RFC2136_POLLING_INTERVAL: '2',
        RFC2136_SEQUENCE_INTERVAL: '1',
      },
      ...{ RFC2136_TSIG_KEY: 'acme', RFC2136_TSIG_ALGORITHM: 'hmac-sha256.', RFC2136_TSIG_SECRET: acmeSecret },
    };
    const args = `--server https://127.0.0.1:${port}/dir --accept-tos --email a@up.test --dns rfc2136 --dns.resolvers ${resolver} --dns.disable-cp -d *.apps.up.test -d up.test run`;
    await run('lego', args.split(' '), { cwd: folder.path, env }).finally(server.stop).finally(release);
  });
  const [file] = globSync(join(folder.path, '.lego/certificates/*test.crt'));
  expect(new X509Certificate(readFileSync(file)).checkHost('shop.apps.up.test')).toBe('*.apps.up.test');
  expect(await stored()).toEqual([]);
});

it('a secondary outside the cluster is notified, and its key reads only its zone', async () => {
  await putKey('dns', 'partner', 'hmac-sha384', 4);
  const [host, port] = zone.status.updateAddress.split(':');
  const secondary = await startStockNamed(`key partner { algorithm hmac-sha384; secret "${secretOf(4)}"; };
    zone "up.test" { type secondary; primaries { ${host} port ${port} key partner; }; allow-notify { key partner; }; };`);
  const at = `127.0.0.1:${secondary.port}`;
  const reaches = (state) =>
    eventually(async () =>
      expect((await world.read(zone)).status).toMatchObject({
        transferAddress: zone.status.updateAddress,
        secondaries: [{ address: at, state }],
      }),
    );
  try {
    await world.patch(zone, { spec: { secondaries: [{ address: at, keySecretRef: { name: 'partner' } }] } });
    await reaches('Current');
    // Its SOA would have it ask only after an hour.
    await world.record(zone, 'A', 'news', address('news', '192.0.2.7'));
    await eventually(async () => expect(await dig(secondary.port, '+short', 'news.up.test')).toEqual(['192.0.2.7']));
    const key = `hmac-sha384:partner:${secretOf(4)}`;
    expect(await nsupdate('zone up.test; add a.up.test 5 A 192.0.2.1', key)).toBe('REFUSED');
    expect((await dig(Number(port), '-y', key, 'their.test', 'AXFR')).join()).not.toContain('SOA');
  } finally {
    await secondary.stop();
  }
  await world.reaches(await world.record(zone, 'A', 'news', address('news', '192.0.2.8')));
  await reaches('NoAnswer');
  expect(messageOf(await world.reaches(zone), 'Degraded')).toContain(at);
});
