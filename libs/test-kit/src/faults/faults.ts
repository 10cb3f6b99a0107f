import { pause, type LeaseTiming, type Scaling } from '@trimtab/reconcile-kit';
import type { FaultProxy } from '../replicas/fault-proxy.ts';
import type { Replica } from '../replicas/replica.ts';
import { writesToCrashAfter } from './crash-sample.ts';
import type { Fleet } from './fleet.ts';

/** What a fault may act on during one trial. */
export interface Stage {
  fleet: Fleet;
  /** The scenario's other servers, whose writes count too. */
  upstreams: FaultProxy[];
  /** Aborts when the scenario has been played to its end. */
  playing: AbortSignal;
  /** Deletes the Leases of a replica that is dead for certain, which spares the wait for their expiry. */
  releaseLeases: () => Promise<void>;
}

/** One run of the scenario, under one fault. */
export interface Trial {
  name: string;
  replicas?: number;
  scaling?: Scaling;
  lease?: LeaseTiming;
  /** Sets up each replica's proxy, and each upstream's, before its first request. */
  prepare?: (proxy: FaultProxy, stage: Stage) => void;
  /** Runs beside the scenario, and ends the fault once `playing` aborts. Resolves to whether the fault ever struck. */
  disturb: (stage: Stage) => Promise<boolean>;
}

/** Plans trials, given the number of writes that a fault-free run makes. */
export type Fault = (writes: number) => Trial[];

const shortLease: LeaseTiming = { durationMs: 4000, renewDeadlineMs: 3000, renewEveryMs: 400 };

async function untilPlayed({ playing }: Stage): Promise<void> {
  await pause(Infinity, playing);
}

function crashTrial(name: string, strikes: (write: number) => boolean): Trial {
  let writes = 0;
  let restarted: Promise<unknown> | undefined;
  return {
    name,
    prepare(proxy, { fleet, upstreams, playing, releaseLeases }) {
      proxy.afterWrite = () => {
        const [replica] = fleet.live;
        writes += 1;
        if (!replica || playing.aborted || !strikes(writes)) return;
        const crashed = fleet.crash(replica);
        for (const upstream of upstreams) upstream.cut();
        restarted = crashed.then(releaseLeases).then(() => fleet.add());
      };
    },
    async disturb(stage) {
      await untilPlayed(stage);
      return (await restarted) !== undefined;
    },
  };
}

function frozenTrial(scaling: Scaling, atWrite: number): Trial {
  let writes = 0;
  let frozen: FaultProxy | undefined;
  return {
    name: `a ${scaling} frozen with write ${atWrite} in flight`,
    replicas: 2,
    scaling,
    lease: shortLease,
    prepare(proxy, { upstreams, playing }) {
      proxy.intercept = ({ isWrite }) => {
        writes += Number(isWrite);
        if (isWrite && writes >= atWrite && !frozen && !playing.aborted && !upstreams.includes(proxy)) {
          frozen = proxy;
          proxy.freeze();
        }
        return undefined;
      };
    },
    async disturb(stage) {
      await untilPlayed(stage);
      frozen?.thaw();
      return frozen !== undefined;
    },
  };
}

function proxiesOf({ fleet }: Stage): FaultProxy[] {
  return [...fleet.live].map(({ proxy }) => proxy);
}

async function dropEventsInBursts(stage: Stage): Promise<boolean> {
  const dropped = (): number => proxiesOf(stage).reduce((sum, proxy) => sum + proxy.dropped, 0);
  while (!stage.playing.aborted) {
    const before = dropped();
    for (const proxy of proxiesOf(stage)) proxy.dropsEvents = true;
    do await pause(500, stage.playing);
    while (dropped() === before && stage.playing.reason === undefined);
    for (const proxy of proxiesOf(stage)) {
      proxy.dropsEvents = false;
      proxy.expireWatches();
    }
    // Long enough for informers to count the next watch as healthy, and not back off further.
    await pause(2600, stage.playing);
  }
  return dropped() > 0;
}

/** Ever more slowly, so that on a busy machine too a replica comes to live long enough to finish the work. */
async function replaceReplicas({ fleet, playing }: Stage): Promise<boolean> {
  let pauseMs = 300;
  do {
    const oldest: Replica | undefined = fleet.live.values().next().value;
    await Promise.all([fleet.add(), oldest && fleet.remove(oldest)]);
    await pause(pauseMs, playing);
    pauseMs *= 1.25;
  } while (!playing.aborted);
  return true;
}

/** Every fault that the harness knows. Run them all: `it.each(Object.keys(faults))`. */
export const faults = {
  /** The server carries the write out, and the replica dies before it hears so. One trial per chosen write. */
  'a crash after each write in turn': (writes) =>
    writesToCrashAfter(writes, process.env).map((chosen) =>
      crashTrial(`a crash after write ${chosen} of ${writes}`, (write) => write === chosen),
    ),
  'dropped events': () => [{ name: 'dropped events', disturb: dropEventsInBursts }],
  'a lagging cache': () => [
    {
      name: 'a lagging cache',
      prepare: (proxy) => void (proxy.watchLagMs = 700),
      async disturb(stage) {
        await untilPlayed(stage);
        await pause(700);
        return true;
      },
    },
  ],
  /** The held write lands after another replica has played the scenario to its end. */
  'a frozen lease holder': (writes) => [
    frozenTrial('leader', Math.min(2, writes)),
    frozenTrial('shard', Math.ceil(writes / 2)),
  ],
  'replicas joining and leaving': () =>
    (['leader', 'shard'] as const).map((scaling) => ({
      name: `${scaling} replicas joining and leaving`,
      replicas: 3,
      scaling,
      disturb: replaceReplicas,
    })),
} satisfies Record<string, Fault>;
