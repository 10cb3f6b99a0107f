// Signed zones on both versions of BIND, under validating clients. Every TTL is 2 s, so the real clock is fast enough.
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { findCondition, kinds, pause } from '@trimtab/reconcile-kit';
import { codeBlocks, eventually, runShellExamples, tempFolder } from '@trimtab/testbed';
import { dig, run, startStockNamed } from './named.ts';
import { delv, startUnbound } from './resolver.ts';
import { soaRecord } from './soa-record.ts';
import { address, messageOf, onMain, World } from './world.ts';

const DAY_MS = 86_400_000;
const signed = { dnssecPolicy: 'default', ttl: 2, soaRecord: { ...soaRecord, negativeTtl: 2 } };
let world, controller, main, older, parent, anchor;

const inPhase = (zone, phase, more = {}) =>
  eventually(async () => {
    const current = await world.read(zone);
    expect(current.status.dnssec).toMatchObject({ phase, ...more });
    return current;
  });
const dataOf = async (instance, name, type) => dig(world.portOf(instance.metadata), '+short', '+nosplit', name, type);
const dsData = ({ status }) => status.dnssec.dsRecords.map((record) => record.split(' DS ')[1]);

async function killLeader() {
  await controller.crash();
  await world.releaseLease();
  controller = await world.startController();
}

async function signedChild(name, spec = {}) {
  const zone = await world.zone('dns', name, { instances: [{ name: 'older' }], ...signed, ...spec });
  await world.record(parent, 'NS', name, { name: `${name}.`, nameserver: 'ns1.example.net.' });
  await world.reaches(await world.record(zone, 'A', `www.${name}`, address('www', '192.0.2.1')));
  return world.reaches(zone);
}

beforeAll(async () => {
  world = await World.start();
  controller = await world.startController();
  await Promise.all(['dns', 'stranger'].map((name) => world.namespace(name)));
  main = await world.instance('dns', 'main');
  older = await world.instance('dns', 'older', { version: '9.18' });
  parent = await world.reaches(await world.zone('dns', 'top.test', { ...onMain, ...signed }));
  [anchor] = parent.status.dnssec.dsRecords;
}, 600_000);
afterAll(() => world?.stop());

it('answers of every shape validate, and a child gets its DS only if it is ours', async () => {
  const port = world.portOf(main.metadata);
  const zones = [
    await world.zone('dns', 'secure.top.test', { ...onMain, ...signed }),
    await world.zone('dns', 'plain.top.test', onMain),
    await world.zone('stranger', 'away.top.test', signed),
    await world.zone('dns', 'away.top.test', { instances: [{ name: 'older' }], ...signed }),
  ];
  const records = [
    await world.record(parent, 'A', 'wild', address('*.a.deep', '192.0.2.1')),
    await world.record(parent, 'NS', 'away', { name: 'away', nameserver: 'ns.example.net.' }),
    await world.record(parent, 'DNS', 'https', { name: '@', type: 'https', values: ['1 . alpn="h2,h3"'] }),
  ];
  for (const object of [...records, ...zones.slice(0, 2)]) await world.reaches(object);
  for (const zone of zones.slice(2)) await inPhase(zone, 'Signed');
  await eventually(async () => expect(await delv(port, anchor, 'secure.top.test', 'SOA')).toBe('fully validated'));
  for (const question of [
    ['top.test', 'HTTPS'],
    ['x.a.deep.top.test'],
    ['x.a.deep.top.test', 'MX'],
    ['deep.top.test'],
    ['no.top.test'],
    ['away.top.test', 'DS'],
  ])
    expect([question, await delv(port, anchor, ...question)]).toEqual([question, 'fully validated']);
  expect(await delv(port, anchor, 'plain.top.test', 'SOA')).toBe('unsigned answer');
  expect(await dataOf(main, 'away.top.test', 'DS')).toEqual([]);
  expect(await dataOf(main, 'top.test', 'CDS')).toEqual(dsData(parent));
  expect(await dataOf(main, 'top.test', 'CDNSKEY')).toEqual(await dataOf(main, 'top.test', 'DNSKEY'));
  expect(parent.status.dnssec).toMatchObject({
    signed: true,
    algorithm: 'ECDSAP256SHA256',
    keyTag: Number(anchor.split(' ')[3]),
  });
  for (const zone of zones) await world.delete(zone);
});

it('signing, a rollover and the end of signing never give a bogus answer, with the leader killed at each step', async () => {
  const name = 'roll.top.test';
  const zone = await signedChild(name, { dnssecPolicy: undefined });
  const unbound = await startUnbound(anchor, {
    'top.test': [world.portOf(main.metadata)],
    [name]: [world.portOf(older.metadata)],
  });
  const becomes = (verdict) => eventually(async () => expect(await unbound.verdictOn(`www.${name}`)).toBe(verdict));
  const waiting = { waitUntil: expect.any(String) };
  try {
    unbound.keepAsking(name);
    await becomes('insecure');
    await world.patch(zone, { spec: { dnssecPolicy: 'default' } });
    await inPhase(zone, 'Introducing').then(killLeader);
    const first = (await inPhase(zone, 'Signed')).status.dnssec.keyTag;
    await becomes('secure');
    // Until the parent's denial of a DS has expired, an answer may still be insecure.
    await pause(2500);
    expect(unbound.verdicts).toEqual(new Set(['insecure', 'secure']));
    unbound.verdicts.clear();

    await world.patch(zone, { spec: { dnssec: { rollover: 1 } } });
    await inPhase(zone, 'Introducing', { keyTag: first }).then(killLeader);
    await inPhase(zone, 'AwaitingNewDs').then(killLeader);
    const rolled = await inPhase(zone, 'Signed', { lastKeyRollover: expect.any(String) });
    await killLeader();
    expect(rolled.status.dnssec.keyTag).not.toBe(first);
    await eventually(async () => expect(await dataOf(older, name, 'DNSKEY')).toHaveLength(1));
    await pause(2500);
    expect([await dataOf(main, name, 'DS'), unbound.verdicts]).toEqual([dsData(rolled), new Set(['secure'])]);
    const { data } = await world.client.get(kinds.Secret, { namespace: 'dns', name: `${name}-dnssec` });
    expect(Object.keys(data).filter((entry) => entry.endsWith('.pem'))).toEqual(['key-2.pem']);

    await world.patch(zone, { spec: { dnssecPolicy: null } });
    await inPhase(zone, 'AwaitingNoDs', waiting).then(killLeader);
    await eventually(async () => expect(await dataOf(older, name, 'DNSKEY')).toEqual([]));
    await becomes('insecure');
    await pause(2500);
    expect(unbound.verdicts).toEqual(new Set(['secure', 'insecure']));

    // The resolver does refuse a zone that is wrong.
    await world.record(parent, 'DNS', 'stale-ds', { name: 'roll', type: 'DS', values: dsData(rolled) });
    await becomes('SERVFAIL');
  } finally {
    await unbound.stop();
  }
}, 600_000);

it("a supplied key of BIND's is used, its successor waits for a parent that is not ours, and a mistyped policy changes nothing", async () => {
  const [name, keys] = ['own.top.test', tempFolder('keys')];
  async function supply() {
    const file = join(
      keys.path,
      (await run('dnssec-keygen', ['-q', '-a', '13', '-f', 'KSK', '-K', keys.path, name])).stdout.trim(),
    );
    await world.client.apply(kinds.Secret, {
      metadata: { namespace: 'stranger', name: 'mine' },
      stringData: { key: readFileSync(`${file}.private`, 'utf8') },
    });
    return (await run('dnssec-dsfromkey', ['-2', `${file}.key`])).stdout.trim();
  }
  const setDs = async (record) =>
    world.reaches(
      await world.record(parent, 'DNS', 'own-ds', { name: 'own', type: 'DS', values: [record.split(' DS ')[1]] }),
    );
  const askAgain = (zone) =>
    world.patch(zone, { metadata: { annotations: { 'reconcile.fluxcd.io/requestedAt': String(Math.random()) } } });
  await world.instance('stranger', 'main');
  await world.record(parent, 'NS', name, { name: 'own', nameserver: 'ns1.example.net.' });
  const dnssec = {
    keySecretRef: { name: 'mine', key: 'key' },
    parentalAgents: [`127.0.0.1 port ${world.portOf(main.metadata)}`],
  };
  const zone = await world.zone('stranger', name, { ...onMain, ...signed, dnssec });
  expect((await world.reaches(zone, 'SecretNotFound')).status.serial).toBeUndefined();

  const first = await supply();
  const { status: backedUp } = await inPhase(zone, 'Signed', { dsRecords: [first] });
  await setDs(first);
  const second = await supply().finally(keys.remove);
  const waiting = await inPhase(zone, 'AwaitingNewDs', { dsRecords: [second], dsTtl: 2 });
  expect([waiting.status.dnssec.waitUntil, messageOf(waiting, 'Signed')]).toEqual([
    undefined,
    expect.stringContaining("Replace the parent's DS"),
  ]);
  await setDs(second);
  await askAgain(zone);
  await inPhase(zone, 'Signed', { dsRecords: [second] });

  await eventually(async () =>
    expect(
      (await world.client.get(kinds.Secret, { namespace: 'stranger', name: `${name}-dnssec` })).data['key-1.pem'],
    ).toBeUndefined(),
  );
  await world.patch(zone, { status: { dnssec: backedUp.dnssec } }, 'status');
  await askAgain(zone);
  await inPhase(zone, 'Signed', { dsRecords: [second] });

  const mistyped = await world.reaches(await world.patch(zone, { spec: { dnssecPolicy: 'defualt' } }));
  expect(findCondition(mistyped, 'Signed')).toMatchObject({
    status: 'True',
    reason: 'Signed',
    message: expect.stringContaining('no policy defualt'),
  });
  await world.patch(zone, { spec: { dnssecPolicy: 'none' } });
  expect((await inPhase(zone, 'AwaitingNoDs', { dsTtl: 2 })).status.dnssec.waitUntil).toBeUndefined();
  await eventually(async () =>
    expect(await dataOf({ metadata: { namespace: 'stranger', name: 'main' } }, name, 'CDS')).toEqual(['0 0 0 00']),
  );
  await world.delete(zone);
}, 600_000);

it('a signed domain moves from another provider as the manual says, with no outage', async () => {
  const [name, old] = ['moved.top.test', tempFolder('provider')];
  const inOld = (program, ...args) => run(program, args, { cwd: old.path });
  for (const flags of [['-f', 'KSK'], []]) await inOld('dnssec-keygen', '-q', '-a', '13', '-L', '2', ...flags, name);
  async function sign(more = '') {
    old.write({
      zone: `$TTL 2\n@ SOA ns.old.example. a.old.example. ${more.length + 1} 3600 600 1209600 2\n@ NS ns.old.example.\nwww A 192.0.2.1\n${more}\n`,
    });
    await inOld('dnssec-signzone', '-q', '-S', '-o', name, '-f', 'signed', 'zone');
    return readFileSync(join(old.path, 'signed'), 'utf8');
  }
  const provider = await startStockNamed(`zone "${name}" { type primary; file "signed"; allow-transfer { any; }; };`, {
    signed: await sign(),
  });
  const oldDs = readFileSync(globSync(join(old.path, 'dsset-*'))[0], 'utf8')
    .trim()
    .split(/\sDS\s/)[1];
  const setDs = async (values) =>
    world.reaches(await world.record(parent, 'DNS', 'moved-ds', { name: 'moved', type: 'DS', values }));
  await world.record(parent, 'NS', name, { name: 'moved', nameserver: 'ns.old.example.' });
  await setDs([oldDs]);
  await world.namespace('mover');
  const own = await world.reaches(await world.instance('mover', 'main'));
  const [top, ours] = [main, own].map(({ metadata }) => world.portOf(metadata));

  const env = {
    KUBECONFIG: world.plane.kubeconfig,
    KUBECACHEDIR: join(old.path, 'cache'),
    DOMAIN: name,
    OLD: `127.0.0.1:${provider.port}`,
    NEW: `127.0.0.1:${ours}`,
  };
  const trimtab = {
    language: 'sh',
    text: `trimtab() { node '${join(import.meta.dirname, '../src/main.ts')}' "$1" "\${@:3}"; }\n`,
  };
  async function follow(heading) {
    const blocks = codeBlocks('docs/dns/moving.md', 'sh').filter((block) => block.heading === heading);
    const inNamespace = blocks.map((block) => ({
      ...block,
      text: block.text.replaceAll('--namespace dns', '--namespace mover'),
    }));
    return (await runShellExamples([trimtab, ...inNamespace], { env, cwd: old.path })).at(-1).printed.trim();
  }
  const resolvers = [];
  async function resolveBy(...ports) {
    const unbound = await startUnbound(anchor, { 'top.test': [top], [name]: ports });
    unbound.keepAsking(name);
    resolvers.push(unbound);
  }
  try {
    await resolveBy(provider.port);
    await follow('1. Import the zone');
    await follow('2. Compare');
    writeFileSync(join(provider.folder, 'signed'), await sign(await follow('3. Give the old provider your key')));
    provider.signal('SIGHUP');
    await eventually(async () => expect(await dig(provider.port, name, 'DNSKEY')).toHaveLength(3));
    const ds = (await follow('4. Add your DS')).split(' DS ')[1];
    await setDs([oldDs, ds]);
    await pause(2500);

    // While the delegation changes, a resolver may take keys from one provider and answers from the other.
    await resolveBy(provider.port, ours);
    await pause(4000);
    await Promise.all(resolvers.map((unbound) => unbound.stop()));
    await resolveBy(ours);
    await setDs([ds]);
    await pause(2500);
    await follow('6. Drop the old keys');
    await eventually(async () => expect(await dataOf(own, name, 'CDS')).toEqual([ds]));
    await pause(2500);
    expect(resolvers.map(({ verdicts }) => [...verdicts])).toEqual([['secure'], ['secure'], ['secure']]);
  } finally {
    await Promise.all([provider.stop(), ...resolvers.map((unbound) => unbound.stop())]);
    old.remove();
  }
}, 600_000);

it('a restart writes and transfers nothing, and the next change still validates', async () => {
  await controller.idle();
  await controller.stop();
  controller = await world.startController();
  await controller.idle();
  const transfers = async () =>
    (await controller.metric('trimtab_dns_requests_total', { result: 'ixfr' })) +
    (await controller.metric('trimtab_dns_requests_total', { result: 'axfr' }));
  expect([controller.proxy.writes, await transfers()]).toEqual([[], 0]);
  for (const host of ['later', 'last']) {
    await world.reaches(await world.record(parent, 'A', host, address(host, '192.0.2.1')));
    expect(await delv(world.portOf(main.metadata), anchor, `${host}.top.test`)).toBe('fully validated');
  }
  expect(world.kubelet.podsOf('dns', 'main')[0].named.log()).not.toMatch(/not exact/);
});

it('lost keys are never replaced, and what is signed reaches a new pod after a restart', async () => {
  const name = 'lost.top.test';
  const zone = await signedChild(name);
  const [ds] = zone.status.dnssec.dsRecords;
  const ref = { namespace: 'dns', name: `${name}-dnssec` };
  const { data } = await world.client.get(kinds.Secret, ref);
  await world.client.delete(kinds.Secret, ref);
  expect(messageOf(await world.reaches(zone, 'KeysLost'))).toContain(
    `lacks the private key ${zone.status.dnssec.keyTag}`,
  );
  const record = await world.record(zone, 'A', 'waiting', address('new', '192.0.2.2'));
  await killLeader();
  const former = world.kubelet.podsOf('dns', 'older');
  await world.patch(older, { spec: { config: { allowTransfer: ['127.0.0.1'] } } });
  await world.replaced(older, former);
  expect(await delv(world.portOf(older.metadata), ds, `www.${name}`)).toBe('fully validated');
  expect(await world.client.find(kinds.Secret, ref)).toBeUndefined();

  await world.client.create(kinds.Secret, { metadata: ref, data });
  await world.reaches(record);
  expect(await delv(world.portOf(older.metadata), ds, `new.${name}`)).toBe('fully validated');

  // The clock stays ahead from here on, so this comes last.
  await world.client.delete(kinds.Secret, ref);
  await world.reaches(zone, 'KeysLost');
  const before = await world.reaches(parent);
  const expiry = () => controller.metric('trimtab_dns_zone_signatures_expire_timestamp_seconds', { zone: 'top.test' });
  expect(await expiry()).toBe(Date.parse(before.status.dnssec.signaturesExpireAt) / 1000);
  controller.clock.skip(12 * DAY_MS);
  await eventually(async () =>
    expect(messageOf(await world.read(zone), 'SignaturesExpiring')).toContain(zone.status.dnssec.signaturesExpireAt),
  );
  await eventually(async () => {
    const [signature] = await dataOf(main, 'later.top.test', 'RRSIG');
    const expiresAt = Date.parse(signature.split(' ')[4].replace(/(....)(..)(..)(..)(..)(..)/, '$1-$2-$3T$4:$5:$6Z'));
    expect([Math.round((expiresAt - Date.now()) / DAY_MS), await expiry()]).toEqual([12 + 21, expiresAt / 1000]);
  });
}, 600_000);
