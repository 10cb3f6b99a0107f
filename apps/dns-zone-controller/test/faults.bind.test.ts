import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { findCondition, kinds, pause } from '@trimtab/reconcile-kit';
import { conditionViolations } from '@trimtab/reconcile-kit/testing';
import { eventually, FaultHarness, faults } from '@trimtab/testbed';
import { CATALOG_NAME } from '@trimtab/zone-data/names';
import { recordKinds } from '../src/api/records.ts';
import { Bind9Instance } from '../src/api/servers.ts';
import { DNSZone } from '../src/api/zone.ts';
import { app } from '../src/app.ts';
import { dig } from './named.ts';
import { startSteadyClient } from './steady-client.ts';
import { address, onMain, World } from './world.ts';

/** Long enough for BIND, with its default settings, to shun the controller's address for ten minutes. */
const OUTAGE_MS = 120_000;

let world, quiet, harness, outage;

async function play({ id }) {
  await world.namespace(id);
  const zone = await world.zone(id, 'z.test', onMain);
  const record = await world.record(zone, 'A', 'www', address('www', '192.0.2.1'));
  const instance = await world.instance(id, 'main');
  await world.expectAnswer(instance, 'www.z.test', ['192.0.2.1']);
  await world.patch(record, { spec: address('www', '192.0.2.2') });
  await Promise.all([world.reaches(record), world.reaches(instance)]);
}

async function endState({ id: namespace }) {
  const lists = await Promise.all(
    [Bind9Instance, DNSZone, recordKinds.A].map((kind) => world.client.list(kind, { namespace })),
  );
  const [instance, zone] = lists.flat();
  const [{ serial }] = (await world.ask(instance, 'z.test', 'SOA')).data;
  return {
    answer: (await world.ask(instance, 'www.z.test')).data,
    ready: lists.flat().map((object) => findCondition(object, 'Ready')?.status),
    violations: lists.flat().flatMap(conditionViolations),
    servesRecordedSerial: serial === zone.status.serial,
    servedBy: zone.status.servedBy.map(({ name }) => name),
    selectedZones: instance.status.selectedZones.map(({ name }) => name),
    // A key that was made twice would have rolled the pods.
    rollouts: (await world.client.get(kinds.Deployment, instance.metadata)).metadata.generation,
  };
}

async function cleanUp({ id }) {
  for (const plural of ['arecords', 'dnszones', 'bind9instances']) {
    await world.plane.request('DELETE', `/apis/bindy.firestoned.io/v1beta1/namespaces/${id}/${plural}`);
  }
}

/** It is all waiting, so it goes on in a world of its own while the other tests run. */
async function beginOutage() {
  const controller = await quiet.startController();
  await quiet.namespace('dns');
  const main = await quiet.instance('dns', 'main');
  const zone = await quiet.zone('dns', 'z.test', onMain);
  await quiet.reaches(await quiet.record(zone, 'A', 'www', address('www', '192.0.2.1')));
  await quiet.reaches(main);
  await controller.crash();
  await quiet.client.patch(kinds.Deployment, main.metadata, { spec: { replicas: 2 } });
  await quiet.patch(main, { spec: { replicas: 2 } });
  const client = startSteadyClient(quiet.kubelet, 'dns', 'main', 'www.z.test');
  return { main, zone, client, endsAt: performance.now() + OUTAGE_MS };
}

beforeAll(async () => {
  [world, quiet] = await Promise.all([World.start(), World.start()]);
  harness = new FaultHarness({ app, cluster: world.plane, env: world.env, play, endState, cleanUp });
  outage = await beginOutage();
});

afterAll(async () => {
  await outage?.client.stop();
  await Promise.all([world?.stop(), quiet?.stop()]);
});

it.each(Object.keys(faults))(
  'ends as it should after %s',
  async (fault) => {
    expect((await harness.run(fault)).endState).toEqual({
      answer: ['192.0.2.2'],
      ready: ['True', 'True', 'True'],
      violations: [],
      servesRecordedSerial: true,
      servedBy: ['main'],
      selectedZones: ['z.test'],
      rollouts: 1,
    });
  },
  600_000,
);

// It asks every ready pod for one name throughout each test, and must only ever get the right answer.
describe('a steady client', () => {
  let controller, main, zone, client;
  let changes = 0;
  const pods = () => world.kubelet.podsOf('dns', 'main');
  const secret = (name) => world.client.get(kinds.Secret, { namespace: 'dns', name });
  const rotationCount = async () => (await world.read(main)).status.rndcKeyRotation.rotationCount;
  const untilLeading = (replica) => eventually(() => expect(replica.manager.leading).toBe(true));

  async function expectChangesToArrive() {
    const ip = `192.0.2.${100 + (changes += 1)}`;
    await world.reaches(await world.record(zone, 'A', 'changing', address('changing', ip)));
    for (const { named } of pods()) expect(await dig(named.port, 'changing.steady.test', '+short')).toEqual([ip]);
  }

  async function startStandby() {
    const standby = await world.startController();
    await standby.idle();
    expect(standby.manager.leading).toBe(false);
    return standby;
  }

  beforeAll(async () => {
    controller = await world.startController();
    await world.namespace('dns');
    main = await world.instance('dns', 'main', { rndcKey: { autoRotate: true } });
    zone = await world.zone('dns', 'steady.test', onMain);
    await world.reaches(await world.record(zone, 'A', 'www', address('www', '192.0.2.1')));
  });

  // The harness's replicas need the Lease and the ports.
  afterAll(async () => {
    await Promise.all([world.delete(zone), world.delete(main)]);
    await controller.stop();
  });

  beforeEach(() => {
    client = startSteadyClient(world.kubelet, 'dns', 'main', 'www.steady.test');
  });

  afterEach(async () => expect(await client.stop()).toEqual(['192.0.2.1']));

  it('is answered while a due key rotates, which is accepted for just as long as a pod has it', async () => {
    const former = pods();
    const [keyFile] = Object.entries((await secret('main-keyring')).data).filter(([name]) =>
      name.endsWith('.transfer.key'),
    );
    const [, keyName, key] = /key "(.*?)".*secret "(.*?)"/.exec(atob(keyFile[1]));
    const port = Number.parseInt(world.env.PRIMARY_PORTS);
    const askWithOldKey = () => dig(port, '-y', `hmac-sha256:${keyName}:${key}`, CATALOG_NAME, 'SOA', '+comments');

    world.kubelet.held.add('main');
    const before = await secret('main-rndc-key');
    const rotations = await rotationCount();
    const longAgo = { 'bindy.firestoned.io/rndc-created-at': '2020-01-01T00:00:00Z' };
    await world.patch(before, { metadata: { annotations: longAgo } });
    expect((await world.reaches(main, 'PartiallyReady')).status.rndcKeyRotation.rotationCount).toBe(rotations + 1);
    expect((await secret('main-rndc-key')).data.secret).not.toBe(before.data.secret);
    await expectChangesToArrive();
    expect(await askWithOldKey()).toContainEqual(expect.stringContaining('status: NOERROR'));

    world.kubelet.held.clear();
    await world.replaced(main, former);
    await expectChangesToArrive();
    await eventually(async () =>
      expect(await askWithOldKey()).toContainEqual(expect.stringContaining('status: NOTAUTH')),
    );
  });

  it('is answered while a key rotates on time, with nothing else to wake the instance', async () => {
    const former = pods();
    const rotations = await rotationCount();
    const almostDue = new Date(Date.now() - 720 * 3_600_000 + 2000).toISOString();
    await world.patch(await secret('main-rndc-key'), {
      metadata: { annotations: { 'bindy.firestoned.io/rndc-created-at': almostDue } },
    });
    await world.replaced(main, former);
    expect(await rotationCount()).toBe(rotations + 1);
  });

  it('is answered, under the same serial, when the leader is killed', async () => {
    const standby = await startStandby();
    const { serial } = (await world.reaches(zone)).status;
    await controller.crash();
    await world.releaseLease();
    await untilLeading((controller = standby));
    await controller.idle();
    expect(controller.proxy.writes).toEqual([]);
    expect((await world.ask(main, 'steady.test', 'SOA')).data).toMatchObject([{ serial }]);
    await expectChangesToArrive();
  });

  it('is answered when a standby takes over with caches that are behind', async () => {
    const standby = await startStandby();
    standby.proxy.dropsEvents = true;
    const late = await world.zone('dns', 'late.test', onMain);
    await world.reaches(await world.record(late, 'A', 'late-zone', address('@', '192.0.2.2')));
    await world.reaches(await world.record(zone, 'A', 'late-record', address('late', '192.0.2.3')));
    const others = ['late.test', 'late.steady.test'].map((name) =>
      startSteadyClient(world.kubelet, 'dns', 'main', name),
    );

    await controller.stop();
    await untilLeading((controller = standby));
    await eventually(async () =>
      expect(await controller.metric('controller_runtime_reconcile_total', { controller: 'dnszone' })).toBeGreaterThan(
        2,
      ),
    );
    await controller.idle();
    standby.proxy.dropsEvents = false;
    standby.proxy.expireWatches();
    await expectChangesToArrive();
    expect(await Promise.all(others.map((other) => other.stop()))).toEqual([['192.0.2.2'], ['192.0.2.3']]);
  });

  it('is answered while the API server is away, and the lease with it', async () => {
    await controller.stop();
    controller = await world.startController({ lease: { durationMs: 6000, renewDeadlineMs: 4000, renewEveryMs: 500 } });
    await untilLeading(controller);
    await world.plane.stopApiServer();
    await eventually(() => expect(controller.manager.leading).toBe(false));
    await world.plane.startApiServer();
    await expectChangesToArrive();
  });
});

it('answers through minutes with no controller, keeps a new pod out meanwhile, and then catches up', async () => {
  const { main, zone, client, endsAt } = outage;
  const readiness = () => quiet.kubelet.podsOf('dns', 'main').map(({ isReady }) => isReady);
  await pause(Math.max(0, endsAt - performance.now()));
  expect(readiness()).toEqual([true, false]);

  const record = await quiet.record(zone, 'A', 'later', address('later', '192.0.2.2'));
  await quiet.releaseLease();
  await quiet.startController();
  await quiet.reaches(record);
  await eventually(() => expect(readiness()).toEqual([true, true]));
  await quiet.expectAnswer(main, 'later.z.test', ['192.0.2.2']);
  expect(await client.stop()).toEqual(['192.0.2.1']);
}, 300_000);
