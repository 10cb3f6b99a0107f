// docs/benchmarks.md gives the method.
import { pause, toCrd } from '@trimtab/reconcile-kit';
import { eventually, installCrds } from '@trimtab/testbed';
import { benchOptions, inPool, interleave, percentile, Report, secondsOf } from '@trimtab/testbed/bench';
import { recordKinds, type RecordKind } from '../src/api/records.ts';
import type { Zone } from '../src/api/zone.ts';
import { dig, query } from '../test/named.ts';
import { address, onMain, World } from '../test/world.ts';
import { DIRECT_ZONE, startDirectPrimary, UnwatchedRecord } from './baseline.ts';
import { startControllerProcess } from './controller-process.ts';
import { measureSigning } from './signing.ts';

const { small, runs, wants } = benchOptions(['bulk', 'latency', 'signing', 'zones', 'silence']);
const size = small
  ? { records: 300, changes: 20, zones: 30, quietMs: 2000 }
  : { records: 10_000, changes: 100, zones: 1000, quietMs: 65_000 };
const NAMESPACE = 'dns';
const ADDRESS = '192.0.2.1';
const WRITERS = 16;
const SMALL_ZONE = 10;
/** Lets the status writes of one change end before the next is timed. */
const CHANGE_GAP_MS = 30;
/** A round has six changes. Over 20 a second would count as a burst, in which the controller lets changes gather. */
const ROUND_GAP_MS = 300;
const patiently = { intervalMs: 20, timeoutMs: 600_000 };

const report = new Report();
const world = await World.start();
const direct = await startDirectPrimary();
let controller = await startControllerProcess(world);
const main = { namespace: NAMESPACE, name: 'main' };

function write(kind: RecordKind, zone: string, name: string): Promise<unknown> {
  const metadata = { namespace: NAMESPACE, name: `${name}.${zone}`, labels: { zone } };
  return world.client.apply(kind, { metadata, spec: address(name, ADDRESS) });
}

function fill(kind: RecordKind, zone: string, count: number): Promise<void> {
  return inPool(count, WRITERS, (index) => write(kind, zone, `host-${index}`));
}

async function addZone(name: string): Promise<void> {
  await world.reaches(await world.zone(NAMESPACE, name, onMain));
}

async function untilAnswered(port: number, name: string): Promise<void> {
  const isAnswered = async (): Promise<void> => {
    if ((await query(port, name)).data[0] !== ADDRESS) throw new Error(`${name} is not served`);
  };
  await eventually(isAnswered, { intervalMs: 1 });
}

/** Returns the seconds from the first write until a transfer from the pod holds every record. */
async function addLargeZone(zone: string): Promise<number> {
  await addZone(zone);
  const port = world.portOf(main);
  const seconds = await secondsOf(async () => {
    await fill(recordKinds.A, zone, size.records);
    await untilAnswered(port, `host-${size.records - 1}.${zone}`);
    await eventually(async () => {
      const served = (await dig(port, zone, 'AXFR')).filter((line) => line.endsWith(ADDRESS)).length;
      if (served !== size.records) throw new Error(`only ${served} records are served`);
    }, patiently);
  });
  await controller.idle();
  return seconds;
}

async function measureBulk(): Promise<void> {
  let round = 0;
  const { ours, baseline } = await interleave(
    {
      baseline: () => secondsOf(() => fill(UnwatchedRecord, `unwatched-${round}.test`, size.records)),
      ours: () => addLargeZone(`large-${round++}.test`),
    },
    // One run takes over a minute.
    Math.ceil(runs / 3),
  );
  report.ratio(`${size.records} new records, until all are served`, 's', ours, baseline, { atMost: 1.25 });
}

async function measureLatency(): Promise<void> {
  if (!wants('bulk')) await addLargeZone('large-0.test');
  await addZone('small.test');
  await fill(recordKinds.A, 'small.test', SMALL_ZONE);
  // The two large zones share their records, and each is given changes of its own.
  const sharing = (zone: string): Partial<Zone['spec']> => ({
    ...onMain,
    recordsFrom: [zone, 'large-0.test'].map((each) => ({ selector: { matchLabels: { zone: each } } })),
  });
  await world.reaches(
    await world.zone(NAMESPACE, 'signed.test', { ...sharing('signed.test'), dnssecPolicy: 'default' }),
  );
  await world.reaches(await world.zone(NAMESPACE, 'unsigned.test', sharing('unsigned.test')));
  await controller.idle();
  const port = world.portOf(main);
  const through = (zone: string) => async (name: string) => {
    await write(recordKinds.A, zone, name);
    await untilAnswered(port, `${name}.${zone}`);
  };
  const contenders = [
    { kind: recordKinds.A, zone: 'small.test', change: through('small.test') },
    { kind: recordKinds.A, zone: 'unsigned.test', change: through('unsigned.test') },
    { kind: recordKinds.A, zone: 'signed.test', change: through('signed.test') },
    {
      kind: UnwatchedRecord,
      zone: DIRECT_ZONE,
      async change(name: string) {
        await write(UnwatchedRecord, DIRECT_ZONE, name);
        await direct.add(`${name}.${DIRECT_ZONE}`, ADDRESS);
        await untilAnswered(direct.port, `${name}.${DIRECT_ZONE}`);
      },
    },
  ].map((contender) => ({ ...contender, runs: Array.from({ length: runs }, (): number[] => []) }));

  for (let change = 0; change < runs * size.changes; change += 1) {
    const name = `new-${change}`;
    // Each round starts with another, so that what the last round's deletions leave to do falls on all alike.
    const first = change % contenders.length;
    for (const contender of [...contenders.slice(first), ...contenders.slice(0, first)]) {
      contender.runs[change % runs]?.push(1000 * (await secondsOf(() => contender.change(name))));
      await pause(CHANGE_GAP_MS);
    }
    // The zones keep their sizes.
    for (const { kind, zone } of contenders)
      await world.client.delete(kind, { namespace: NAMESPACE, name: `${name}.${zone}` });
    await pause(ROUND_GAP_MS);
  }
  for (const [label, fraction] of Object.entries({ median: 0.5, p99: 0.99 })) {
    const [inSmall = [], inLarge = [], inSigned = [], baseline = []] = contenders.map((each) =>
      each.runs.map((run) => percentile(run, fraction)),
    );
    report.ratio(`Apply a record, until it is answered: ${label}`, 'ms', inSmall, baseline, {
      atMost: label === 'median' ? 2 : 3,
    });
    report.ratio(
      `In a signed zone of ${size.records} records, against an unsigned one: ${label}`,
      'ms',
      inSigned,
      inLarge,
      { atMost: 1.5 },
    );
    report.ratio(`The same among ${size.records} records, against ${SMALL_ZONE}: ${label}`, 'ms', inLarge, inSmall, {
      atMost: 2,
    });
  }
}

async function measureZones(): Promise<void> {
  const instance = await world.instance(NAMESPACE, 'many', { replicas: 0 });
  const names = Array.from({ length: size.zones }, (_, index) => `zone-${index}.test`);
  const zones: Zone[] = [];
  await inPool(names.length, WRITERS, async (index) =>
    zones.push(await world.zone(NAMESPACE, names[index] ?? '', { instances: [{ name: 'many' }] })),
  );
  const onEmptyPod = async (): Promise<number> => {
    await world.reaches(await world.patch(instance, { spec: { replicas: 0 } }));
    // They are looked at again and again while they wait, so the controller is never idle.
    for (const zone of zones) await world.reaches(zone, 'NoReadyPods');
    await world.patch(instance, { spec: { replicas: 1 } });
    await eventually(() => {
      if (world.kubelet.podsOf(NAMESPACE, 'many').length === 0) throw new Error('the pod has not started');
    }, patiently);
    const seconds = await secondsOf(() => eventually(() => world.portOf(instance.metadata), patiently));
    for (const name of names) {
      if (!(await world.ask(instance, name, 'SOA')).authoritative) throw new Error(`the pod is ready without ${name}`);
    }
    return seconds;
  };
  const { pod } = await interleave({ pod: onEmptyPod }, runs);
  report.value(`${size.zones} zones onto an empty pod, until it is ready`, 's', pod);
}

async function measureSilence(): Promise<void> {
  await controller.idle();
  await controller.stop();
  controller = await startControllerProcess(world, { countWrites: true });
  await controller.idle();
  await pause(size.quietMs);
  report.value('After a restart, and converged', 'writes', [controller.writes() ?? NaN], { atMost: 0 });
  report.value('After a restart, and converged', 'transfers', [await controller.transfers()], { atMost: 0 });
}

try {
  await installCrds(world.plane, [toCrd(UnwatchedRecord)]);
  await world.namespace(NAMESPACE);
  await world.reaches(await world.instance(NAMESPACE, main.name, { config: { allowTransfer: ['127.0.0.1'] } }));
  if (wants('signing')) await measureSigning(report, size.records, runs);
  if (wants('bulk')) await measureBulk();
  if (wants('latency')) await measureLatency();
  if (wants('zones')) await measureZones();
  if (wants('silence')) await measureSilence();
  report.print();
} finally {
  await controller.stop();
  await Promise.all([direct.stop(), world.stop()]);
}
