import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { EventBus } from '@trimtab/event-bus';
import { Manager, pause } from '@trimtab/reconcile-kit';
import { conditionViolations } from '@trimtab/reconcile-kit/testing';
import { eventually, seriesIn, startRedis } from '@trimtab/testbed';
import { ALLOW_ZONE_NAMESPACES } from '../src/api/group.ts';
import { recordKinds } from '../src/api/records.ts';
import { dig } from './named.ts';
import { soaRecord } from './soa-record.ts';
import { address, messageOf, onMain, Supabase, World } from './world.ts';

let world, redis, controller, main, spare;
const fromAfar = { instances: [{ name: 'main', namespace: 'dns' }] };
const namesIn = (references) => references.map(({ name }) => name);
/** Creation times count whole seconds. */
const nextSecond = () => pause(1100);

// No sweep comes after the first, so what follows a source's change is the work of its event.
const startController = () =>
  world.startController({
    env: { REDIS_URL: redis.url },
    events: { sweepEveryMs: 3_600_000 },
  });

beforeAll(async () => {
  [world, redis] = await Promise.all([World.start(), startRedis()]);
  controller = await startController();
  await Promise.all(['dns', 'team', 'stranger'].map((name) => world.namespace(name)));
  main = await world.instance(
    'dns',
    'main',
    { config: { allowTransfer: ['127.0.0.1'] } },
    { annotations: { [ALLOW_ZONE_NAMESPACES]: 'other, team' } },
  );
  spare = await world.instance(
    'dns',
    'spare',
    { clusterRef: 'old', zonesFrom: [{ selector: { matchLabels: { tier: 'spare' } } }] },
    { labels: { site: 'b' } },
  );
  await Promise.all([world.reaches(main), world.reaches(spare)]);
});

afterAll(async () => {
  await world?.stop();
  await redis?.stop();
});

describe('records', () => {
  it('serves every type, and is Ready only once BIND answers', async () => {
    const nameServers = [{ hostname: 'ns2.all.test.', ipv4Address: '192.0.2.53', ipv6Address: '2001:db8::53' }];
    const zone = await world.zone('dns', 'all.test', { ...onMain, ttl: 120, nameServers });
    const records = await Promise.all([
      world.record(zone, 'A', 'apex', address('@', '192.0.2.1')),
      world.record(zone, 'A', 'wild', { ...address('*.Apps', '192.0.2.2'), ttl: 0 }),
      world.record(zone, 'A', 'idn', { name: 'bücher', ipv4Address: '192.0.2.3' }),
      world.record(zone, 'A', 'glue', address('ns.sub', '192.0.2.4')),
      world.record(zone, 'AAAA', 'six', { name: 'six', ipv6Addresses: ['2001:DB8:0::1', '::ffff:192.0.2.1'] }),
      world.record(zone, 'CNAME', 'www', { name: 'www', target: 'all.test' }),
      world.record(zone, 'MX', 'mx1', { name: '', priority: 10, mailServer: 'a.example.net.', ttl: 600 }),
      world.record(zone, 'MX', 'mx2', { name: '@', priority: 20, mailServer: 'b.example.net.', ttl: 60 }),
      world.record(zone, 'NS', 'sub', { name: 'sub', nameserver: 'ns.sub.all.test.' }),
      world.record(zone, 'TXT', 'txt', { name: '_dmarc', text: ['a "b";  c', 'k'.repeat(300)] }),
      world.record(zone, 'SRV', 'sip', {
        name: '_sip._tcp',
        priority: 1,
        weight: 2,
        port: 5060,
        target: 'six.all.test.',
      }),
      world.record(zone, 'CAA', 'caa', { name: '@', flags: 128, tag: 'issue', value: 'ca.example.net' }),
    ]);
    const [apex] = await Promise.all(records.map((record) => world.reaches(record)));

    const transfer = await dig(world.portOf(main.metadata), 'all.test', 'AXFR', '+noidnout');
    expect(transfer.filter((line) => !line.includes(' SOA ')).sort()).toEqual([
      '*.apps.all.test. 0 IN A 192.0.2.2',
      `_dmarc.all.test. 120 IN TXT "a \\"b\\";  c" "${'k'.repeat(255)}" "${'k'.repeat(45)}"`,
      '_sip._tcp.all.test. 120 IN SRV 1 2 5060 six.all.test.',
      'all.test. 120 IN A 192.0.2.1',
      'all.test. 120 IN CAA 128 issue "ca.example.net"',
      'all.test. 120 IN NS ns1.example.net.',
      'all.test. 120 IN NS ns2.all.test.',
      'all.test. 60 IN MX 10 a.example.net.',
      'all.test. 60 IN MX 20 b.example.net.',
      'ns.sub.all.test. 120 IN A 192.0.2.4',
      'ns2.all.test. 120 IN A 192.0.2.53',
      'ns2.all.test. 120 IN AAAA 2001:db8::53',
      'six.all.test. 120 IN AAAA 2001:db8::1',
      'six.all.test. 120 IN AAAA ::ffff:192.0.2.1',
      'sub.all.test. 120 IN NS ns.sub.all.test.',
      'www.all.test. 120 IN CNAME all.test.',
      'xn--bcher-kva.all.test. 120 IN A 192.0.2.3',
    ]);
    expect(await world.ask(main, 'any.apps.all.test')).toMatchObject({ authoritative: true, data: ['192.0.2.2'] });
    expect(apex.status).toMatchObject({
      zone: 'all.test',
      zoneRef: { name: 'all.test' },
      publishedName: '@',
      addresses: '192.0.2.1',
    });

    const ready = await world.reaches(zone);
    expect(conditionViolations(ready)).toEqual([]);
    expect(ready.status).toMatchObject({
      serial: (await world.ask(main, 'all.test', 'SOA')).data[0].serial,
      recordsCount: 12,
      servedBy: [{ kind: 'Bind9Instance', name: 'main', namespace: 'dns' }],
      bind9Instances: [{ name: 'main', status: 'Configured' }],
      delegation: [
        { hostname: 'ns1.example.net.' },
        { hostname: 'ns2.all.test.', addresses: ['192.0.2.53', '2001:db8::53'] },
      ],
    });
    expect(namesIn((await world.read(main)).status.selectedZones)).toContain('all.test');
  });

  it('serves a reverse zone', async () => {
    const zone = await world.zone('dns', '2.0.192.in-addr.arpa', onMain);
    await world.reaches(await world.record(zone, 'PTR', 'one', { name: '1', target: 'all.test.' }));
    expect(await dig(world.portOf(main.metadata), '-x', '192.0.2.1')).toEqual([
      '1.2.0.192.in-addr.arpa. 300 IN PTR all.test.',
    ]);
  });
});

describe('placement', () => {
  it('follows spec.instances, then selectors and references, then zonesFrom', async () => {
    const labels = { tier: 'spare' };
    const bind9InstancesFrom = [{ selector: { matchLabels: { site: 'b' } } }];
    const zones = await Promise.all([
      world.zone('dns', 'explicit.test', { ...onMain, bind9InstancesFrom }, { labels }),
      world.zone('dns', 'selecting.test', { bind9InstancesFrom }),
      world.zone('dns', 'referring.test', { clusterRef: 'old' }),
      world.zone('dns', 'selected.test', {}, { labels }),
    ]);
    const ready = await Promise.all(zones.map((zone) => world.reaches(zone)));
    expect(ready.map(({ status }) => namesIn(status.servedBy))).toEqual([['main'], ['spare'], ['spare'], ['spare']]);
    expect(namesIn((await world.read(spare)).status.selectedZones)).toEqual([
      'referring.test',
      'selected.test',
      'selecting.test',
    ]);
    expect((await world.ask(spare, 'explicit.test', 'SOA')).rcode).toBe('REFUSED');
    expect(messageOf(ready[2], 'Deprecated')).toContain('spec.clusterRef is deprecated');
    expect(ready[2].spec).toEqual(zones[2].spec);

    await world.patch(zones[3], { metadata: { labels: null } });
    expect((await world.reaches(zones[3], 'NoInstances')).status.servedBy).toEqual([]);
    await world.expectAnswer(spare, 'selected.test', 'REFUSED', 'SOA');
  });

  it("needs the instance's leave to cross namespaces, and the parent's delegation", async () => {
    const shutOut = await world.reaches(await world.zone('stranger', 'stranger.test', fromAfar), 'NamespaceNotAllowed');
    expect(messageOf(shutOut)).toContain(`must list stranger in its annotation ${ALLOW_ZONE_NAMESPACES}`);

    const parent = await world.reaches(await world.zone('dns', 'corp.test', onMain));
    const child = await world.reaches(await world.zone('team', 'shop.corp.test', fromAfar), 'NotDelegated');
    await world.record(child, 'A', 'www', address('www', '192.0.2.7'));
    const delegation = await world.record(parent, 'NS', 'shop', { name: 'shop', nameserver: 'ns1.example.net.' });
    await world.expectAnswer(main, 'www.shop.corp.test', ['192.0.2.7']);
    await world.delete(delegation);
    await world.expectAnswer(main, 'www.shop.corp.test', 'NXDOMAIN');
  });

  it('gives a name to the older zone, and to the other once that goes, even at the same serial', async () => {
    const sameSerial = { soaRecord: { ...soaRecord, serial: 4_000_000_000 } };
    const older = await world.zone('team', 'twin.test', {
      ...fromAfar,
      ...sameSerial,
      nameServers: [{ hostname: 'older.example.net.' }],
    });
    await nextSecond();
    const younger = await world.zone('dns', 'TWIN.test.', { ...onMain, ...sameSerial }, { name: 'younger' });
    expect(messageOf(await world.reaches(younger, 'DuplicateZone'))).toContain('the older DNSZone team/twin.test');
    await world.expectAnswer(main, 'twin.test', ['ns1.example.net', 'older.example.net'], 'NS');
    await world.delete(older);
    await world.expectAnswer(main, 'twin.test', ['ns1.example.net'], 'NS');
    await world.reaches(younger);
  });

  it('keeps a moving zone on its old instance until the new one serves it', async () => {
    const zone = await world.zone('dns', 'moving.test', onMain);
    await world.reaches(await world.record(zone, 'A', 'moving', address('@', '192.0.2.1')));
    world.kubelet.held.add('next');
    await world.patch(zone, { spec: { instances: [{ name: 'next' }] } });
    await world.reaches(zone, 'InstanceNotFound');
    const next = await world.instance('dns', 'next');
    expect(namesIn((await world.reaches(zone, 'NoReadyPods')).status.servedBy)).toEqual(['next', 'main']);
    await world.record(zone, 'A', 'moving', address('@', '192.0.2.2'));
    await world.expectAnswer(main, 'moving.test', ['192.0.2.2']);

    world.kubelet.held.clear();
    await world.expectAnswer(main, 'moving.test', 'REFUSED');
    expect((await world.ask(next, 'moving.test')).data).toEqual(['192.0.2.2']);
    expect(namesIn((await world.reaches(zone)).status.servedBy)).toEqual(['next']);
  });
});

describe('zones', () => {
  it('says what it does not do, and what is risky', async () => {
    const risky = { ...soaRecord, primaryNs: 'ns.risky.test.', expire: 600 };
    const zone = await world.reaches(
      await world.zone('dns', 'risky.test', { ...onMain, dnssecPolicy: 'custom', soaRecord: risky }),
    );
    expect(zone.status.dnssec).toEqual({ signed: false });
    expect(messageOf(zone, 'Signed')).toContain('no policy custom');
    expect(messageOf(zone, 'AtRisk')).toMatch(/expire is under a day.*ns\.risky\.test has no address/);
  });

  it('stays in service through a bad edit and a restart, and goes above a pod that is ahead', async () => {
    const zone = await world.zone('dns', 'sturdy.test', onMain);
    // Far ahead of the clock, so that only the pod can tell the controller how high to go.
    await world.reaches(await world.patch(zone, { spec: { soaRecord: { serial: 3_000_000_000 } } }));
    await world.reaches(await world.record(zone, 'A', 'sturdy', address('@', '192.0.2.1')));
    await world.patch(zone, { spec: { soaRecord: { primaryNs: 'not a name', serial: 1 } } });
    const { status } = await world.reaches(zone, 'InvalidSpec');

    await controller.stop();
    // As if etcd had been restored from a backup.
    await world.patch(zone, { status: { serial: status.serial - 1000 } }, 'status');
    await world.record(zone, 'A', 'sturdy', address('@', '192.0.2.2'));
    controller = await startController();
    await world.expectAnswer(main, 'sturdy.test', ['192.0.2.2']);
    expect((await world.read(zone)).status.serial).toBeGreaterThan(status.serial);
  });

  it('never gives new content the serial that pods already hold, though status has forgotten it', async () => {
    const zone = await world.zone('dns', 'forgotten.test', {
      ...onMain,
      soaRecord: { ...soaRecord, serial: 3_000_000_000 },
    });
    const backup = await world.reaches(zone);
    await world.reaches(await world.record(zone, 'A', 'forgotten', address('@', '192.0.2.1')));

    await controller.stop();
    await world.patch(zone, { status: backup.status }, 'status');
    await world.record(zone, 'A', 'forgotten', address('@', '192.0.2.2'));
    controller = await startController();
    await world.expectAnswer(main, 'forgotten.test', ['192.0.2.2']);
  });
});

describe('endpointsFrom', () => {
  it('puts host names into DNS on an event, lets explicit records win, and takes names away with their source', async () => {
    const operator = new Manager({
      name: 'supabase-operator',
      kubeconfig: world.plane.kubeconfig,
      log: controller.manager.log,
    });
    const bus = new EventBus(operator, { redisUrl: redis.url });
    operator.start();
    const announce = async (name, labels, ...endpoints) => {
      const source = await world.client.apply(Supabase, { metadata: { name, labels }, spec: {} });
      bus.publish('endpoints.changed', await world.patch(source, { status: { endpoints } }, 'status'));
      return source;
    };
    try {
      const labels = { dns: 'yes' };
      await announce('early', labels, { hostname: 'early.supabase.test', targets: ['192.0.2.9'] });
      const zone = await world.zone('dns', 'supabase.test', {
        ...onMain,
        endpointsFrom: [{ kind: 'SupabaseInstance', selector: { matchLabels: labels } }],
      });
      await world.expectAnswer(main, 'early.supabase.test', ['192.0.2.9']);

      await announce('hidden', {}, { hostname: 'hidden.supabase.test', targets: ['192.0.2.8'] });
      const shop = await announce(
        'shop',
        labels,
        { hostname: 'shop-api.supabase.test', targets: ['192.0.2.10', '2001:db8::10'] },
        { hostname: 'shop-studio.supabase.test', targets: ['lb.example.net'] },
        { hostname: 'shop.elsewhere.test', targets: ['192.0.2.11'] },
      );
      await world.expectAnswer(main, 'shop-api.supabase.test', ['192.0.2.10']);
      await world.expectAnswer(main, 'shop-api.supabase.test', ['2001:db8::10'], 'AAAA');
      await world.expectAnswer(main, 'shop-studio.supabase.test', ['lb.example.net'], 'CNAME');
      await world.expectAnswer(main, 'hidden.supabase.test', 'NXDOMAIN');

      const explicit = await world.record(zone, 'A', 'pinned', address('shop-api', '192.0.2.99'));
      await world.expectAnswer(main, 'shop-api.supabase.test', ['192.0.2.99']);
      await world.delete(explicit);
      await world.expectAnswer(main, 'shop-api.supabase.test', ['192.0.2.10']);

      const generated = async () =>
        (await world.client.list(recordKinds.A)).filter(({ spec }) => spec.name === 'shop-api');
      const [record] = await generated();
      expect(record.metadata.ownerReferences).toMatchObject([{ uid: zone.metadata.uid }]);
      await world.delete(record);
      await eventually(async () => expect(await generated()).toHaveLength(1));

      await world.delete(shop);
      bus.publish('endpoints.changed', shop);
      await world.expectAnswer(main, 'shop-api.supabase.test', 'NXDOMAIN');
      await world.expectAnswer(main, 'shop-studio.supabase.test', 'NXDOMAIN');
      await world.expectAnswer(main, 'early.supabase.test', ['192.0.2.9']);
    } finally {
      await operator.stop();
    }
  });

  it('catches up by its sweep on what no event told of', async () => {
    const labels = { dns: 'swept' };
    const addSource = async (name, labels, target) => {
      const source = await world.client.apply(Supabase, { metadata: { name, labels }, spec: {} });
      const endpoints = [{ hostname: `${name}.swept.test`, targets: [target] }];
      return world.patch(source, { status: { endpoints } }, 'status');
    };
    const [leaving, joining] = [
      await addSource('leaving', labels, '192.0.2.9'),
      await addSource('joining', {}, '192.0.2.8'),
    ];
    const endpointsFrom = [{ kind: 'SupabaseInstance', selector: { matchLabels: labels } }];
    await world.zone('dns', 'swept.test', { ...onMain, endpointsFrom });
    await world.expectAnswer(main, 'leaving.swept.test', ['192.0.2.9']);

    await controller.stop();
    await world.delete(leaving);
    await world.patch(joining, { metadata: { labels } });
    controller = await startController();
    await world.expectAnswer(main, 'leaving.swept.test', 'NXDOMAIN');
    await world.expectAnswer(main, 'joining.swept.test', ['192.0.2.8']);
    expect((await world.client.list(recordKinds.A)).filter(({ spec }) => spec.name === 'leaving')).toEqual([]);
  });
});

it('has no more series of metrics for 30 records, served or not, than for 2', async () => {
  const zone = await world.zone('dns', 'counted.test', onMain);
  const addPair = async (index) => {
    const good = await world.record(zone, 'A', `good-${index}`, address(`host-${index}`, '192.0.2.1'));
    const bad = await world.record(zone, 'A', `bad-${index}`, address(`host-${index}.elsewhere.test.`, '192.0.2.1'));
    await Promise.all([world.reaches(good), world.reaches(bad, 'InvalidRecord')]);
  };
  await addPair(0);
  await world.reaches(zone);
  await controller.idle();
  const before = seriesIn(await controller.metrics());

  await Promise.all(Array.from({ length: 14 }, (_, index) => addPair(index + 1)));
  const ofZone = (name) => controller.metric(`trimtab_dns_zone_${name}`, { zone: 'counted.test' });
  expect([await ofZone('records'), await ofZone('faulty_records')]).toEqual([30, 15]);
  await eventually(async () =>
    expect(seriesIn(await controller.metrics()).filter((series) => !before.includes(series))).toEqual([]),
  );
});

it('writes nothing and transfers nothing after a restart', async () => {
  const zone = await world.zone('dns', 'silent.test', onMain);
  await world.reaches(await world.record(zone, 'A', 'silent', address('@', '192.0.2.1')));
  await controller.idle();
  await controller.stop();
  controller = await startController();
  await eventually(() => expect(controller.manager.leading).toBe(true));
  await controller.idle();
  expect(controller.proxy.writes).toEqual([]);
  for (const result of ['axfr', 'ixfr'])
    expect(await controller.metric('trimtab_dns_requests_total', { result })).toBe(0);
});
