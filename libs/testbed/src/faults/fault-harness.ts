import { deepStrictEqual } from 'node:assert';
import { randomBytes } from 'node:crypto';
import type { ControllerApp, Environment } from '@trimtab/controller-host';
import type { EventBusOptions } from '@trimtab/event-bus';
import { eventually, type ClusterAdmin } from '@trimtab/local-cluster';
import { messageOf } from '@trimtab/reconcile-kit';
import { FaultProxy } from './fault-proxy.ts';
import { faults, type Stage, type Trial } from './faults.ts';
import { Fleet } from './fleet.ts';

/** One playing of a scenario. All share one API server, so name every object after `id`. */
export interface Play {
  /** A DNS label of fixed length. Wherever it occurs in an end state, it is ignored. */
  id: string;
  /** For each of the scenario's `upstreams`, the address to give the app. */
  upstreams: Record<string, string>;
}

export interface Scenario {
  app: ControllerApp;
  cluster: ClusterAdmin;
  env?: Environment;
  events?: Omit<EventBusOptions, 'redisUrl'>;
  /** Other HTTP servers that the app writes to, by name. It can crash after those writes too. */
  upstreams?: Record<string, string>;
  /** Acts as a user would, and returns once the app has caught up. The app is already running. */
  play: (play: Play) => Promise<void>;
  /** Everything that matters afterwards, as JSON, without what is random: uids, times, generated keys. */
  endState: (play: Play) => Promise<unknown>;
  /** Removes what `play` left, so that later trials do not carry it along. The app is still running. */
  cleanUp?: (play: Play) => Promise<void>;
}

export interface FaultReport {
  /** How many trials the fault struck in. Each ended in the fault-free state, and then wrote nothing. */
  struck: number;
  endState: unknown;
}

interface TrialResult {
  struck: boolean;
  writes: number;
  endState: unknown;
}

const faultFree: Trial = { name: 'the fault-free run', disturb: () => Promise.resolve(false) };
const restartsUntilSilent = 3;

/**
 * Runs a scenario under faults, and compares each run with a fault-free one. It rejects if the end state differs,
 * if two live replicas ever ran one key at once, or if anything is written after convergence and a restart.
 */
export class FaultHarness {
  readonly #scenario: Scenario;
  readonly #convergeMs: number;
  #reference: Promise<TrialResult> | undefined;

  /** `convergeMs` is how long an end state may take to become right. */
  constructor(scenario: Scenario, convergeMs = 90_000) {
    this.#scenario = scenario;
    this.#convergeMs = convergeMs;
  }

  /** `fault` is a key of `faults`. */
  async run(fault: string): Promise<FaultReport> {
    if (!Object.hasOwn(faults, fault)) throw new Error(`There is no fault named "${fault}".`);
    const reference = await (this.#reference ??= this.#runTrial(faultFree));
    let struck = 0;
    const trials = faults[fault as keyof typeof faults](reference.writes);
    for (const trial of trials) {
      struck += Number((await this.#runTrial(trial, reference)).struck);
    }
    // Runs differ by a few writes, so the last trials of a series may end before their fault.
    if (struck === 0 || struck < trials.length / 2) throw new Error(`The scenario ended before ${fault} could strike.`);
    return { struck, endState: reference.endState };
  }

  async #runTrial(trial: Trial, reference?: TrialResult): Promise<TrialResult> {
    const { app, cluster, env, events, upstreams = {} } = this.#scenario;
    const proxies = await Promise.all(Object.values(upstreams).map((address) => FaultProxy.start(address)));
    const addresses = Object.keys(upstreams).map((name, index) => [name, proxies[index]?.url ?? ''] as const);
    const play: Play = { id: `t${randomBytes(4).toString('hex')}`, upstreams: Object.fromEntries(addresses) };
    const played = new AbortController();
    const fleet: Fleet = new Fleet(app, () => ({
      kubeconfig: cluster.kubeconfig,
      env: { ...env, SCALING: app.leaderOnly ? 'leader' : trial.scaling },
      lease: trial.lease,
      events,
      prepare: (proxy) => (played.signal.aborted ? undefined : trial.prepare?.(proxy, stage)),
    }));
    const leases = `/apis/coordination.k8s.io/v1/namespaces/${env?.POD_NAMESPACE ?? 'default'}/leases`;
    const releaseLeases = (): Promise<void> =>
      cluster.request('DELETE', `${leases}?labelSelector=reconcile-kit/lease-group=${app.name}`);
    const stage: Stage = { fleet, upstreams: proxies, playing: played.signal, releaseLeases };

    try {
      for (const proxy of proxies) trial.prepare?.(proxy, stage);
      await Promise.all(Array.from({ length: trial.replicas ?? 1 }, () => fleet.add()));
      await eventually(() =>
        deepStrictEqual(
          [...fleet.live].flatMap(({ manager }) => manager.problems),
          [],
        ),
      );
      const disturbance = trial.disturb(stage);
      await this.#scenario.play(play).finally(async () => {
        played.abort();
        await disturbance;
      });
      const result = { ...(await this.#verify(stage, play, reference)), struck: await disturbance };
      await this.#scenario.cleanUp?.(play);
      return result;
    } catch (error) {
      throw new Error(`Under ${trial.name}: ${messageOf(error)}`, { cause: error });
    } finally {
      await fleet.stop();
      await Promise.all(proxies.map((proxy) => proxy.stop()));
    }
  }

  async #verify(stage: Stage, play: Play, reference?: TrialResult): Promise<Omit<TrialResult, 'struck'>> {
    const readEndState = async (): Promise<unknown> =>
      JSON.parse(JSON.stringify(await this.#scenario.endState(play)).replaceAll(play.id, 'ID'));
    await stage.fleet.settle();
    const writes = writesOn(stage).length;
    const endState = reference?.endState ?? (await readEndState());
    const reachEndState = (): Promise<void> =>
      eventually(async () => deepStrictEqual(await readEndState(), endState), { timeoutMs: this.#convergeMs });

    await reachEndState();
    await expectSilenceAfterRestart(stage);
    await reachEndState();
    deepStrictEqual(stage.fleet.overlaps, []);
    return { writes, endState };
  }
}

function writesOn({ fleet, upstreams }: Stage): string[] {
  return [...upstreams, ...[...fleet.live].map(({ proxy }) => proxy)].flatMap((proxy) => proxy.writes);
}

/** A restart runs every object again. A last honest write may be late, but a restless app writes every time. */
async function expectSilenceAfterRestart(stage: Stage): Promise<void> {
  for (let restart = 1; ; restart += 1) {
    await stage.fleet.stop();
    for (const upstream of stage.upstreams) upstream.requests.length = 0;
    await stage.fleet.add();
    await stage.fleet.settle();
    const writes = writesOn(stage);
    if (writes.length === 0) return;
    if (restart === restartsUntilSilent) throw new Error(`converged, yet a restart still wrote: ${writes.join(', ')}`);
  }
}
