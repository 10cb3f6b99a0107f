import { deepStrictEqual } from 'node:assert';
import { randomBytes } from 'node:crypto';
import { messageOf } from '@trimtab/reconcile-kit';
import { FaultProxy } from '../replicas/fault-proxy.ts';
import { startReplica, type CreateManager } from '../replicas/replica.ts';
import type { ClusterAdmin } from '../servers/cluster-admin.ts';
import { eventually } from '../servers/eventually.ts';
import { faults, type Stage, type Trial } from './faults.ts';
import { Fleet } from './fleet.ts';

/** One playing of a scenario. All share one API server, so name every object after `id`. */
export interface Play {
  /** A DNS label of fixed length. Wherever it occurs in an end state, it is ignored. */
  id: string;
  /** For each of the scenario's `upstreams`, the address to give the operator. */
  upstreams: Record<string, string>;
}

export interface Scenario {
  /** Some trials ask for `scaling: 'shard'`. An operator that cannot shard overrides that option. */
  createManager: CreateManager;
  cluster: ClusterAdmin;
  /** Whose rights the replicas have. Default: the administrator's. */
  kubeconfig?: string | undefined;
  /** Where their Leases are. Default `default`. */
  namespace?: string | undefined;
  /** Other HTTP servers that the operator writes to, by name. It can crash after those writes too. */
  upstreams?: Record<string, string>;
  /** Acts as a user would, and returns once the operator has caught up. The operator is already running. */
  play: (play: Play) => Promise<void>;
  /** Everything that matters afterwards, as JSON, without what is random: uids, times, generated keys. */
  endState: (play: Play) => Promise<unknown>;
  /** Removes what `play` left, so that later trials do not carry it along. The operator is still running. */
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
    const { createManager, cluster, upstreams = {} } = this.#scenario;
    const { kubeconfig = cluster.kubeconfig, namespace = 'default' } = this.#scenario;
    const proxies = await Promise.all(Object.values(upstreams).map((address) => FaultProxy.start(address)));
    const addresses = Object.keys(upstreams).map((name, index) => [name, proxies[index]?.url ?? ''] as const);
    const play: Play = { id: `t${randomBytes(4).toString('hex')}`, upstreams: Object.fromEntries(addresses) };
    const played = new AbortController();
    let managerName = '';
    const fleet: Fleet = new Fleet(async (membership) => {
      const replica = await startReplica(createManager, {
        ...membership,
        kubeconfig,
        namespace,
        scaling: trial.scaling,
        lease: trial.lease,
        prepare: (proxy) => (played.signal.aborted ? undefined : trial.prepare?.(proxy, stage)),
      });
      managerName = replica.manager.name;
      return replica;
    });
    const leases = `/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases`;
    const releaseLeases = (): Promise<void> =>
      cluster.request('DELETE', `${leases}?labelSelector=reconcile-kit/lease-group=${managerName}`);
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

/** A restart runs every object again. A last honest write may be late, but a restless operator writes every time. */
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
