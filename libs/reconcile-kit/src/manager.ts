import { hostname } from 'node:os';
import { metrics, trace, type Meter, type Tracer } from '@opentelemetry/api';
import { pino, type Logger } from 'pino';
import { InformerSet, type SharedInformerOptions } from './cache/informer-set.ts';
import type { Informer } from './cache/informer.ts';
import { KubeClient } from './client/client.ts';
import { podNamespace } from './client/credentials.ts';
import { messageOf } from './client/errors.ts';
import { controllerNeeds, electionNeed, informerNeed } from './rbac/controller-rights.ts';
import { NeededRights } from './rbac/needed-rights.ts';
import type { Right, RightOptions } from './rbac/rights.ts';
import type { ControllerOptions } from './reconcile/contract.ts';
import { Controller } from './reconcile/controller.ts';
import { kinds } from './resources/built-in.ts';
import type { Kind, KindNames } from './resources/kind.ts';
import type { KubeObject } from './resources/objects.ts';
import { Coordinator, type Scaling } from './scaling/coordinator.ts';
import type { LeaseTiming } from './scaling/election.ts';
import { groupSelector, LeaseBoard } from './scaling/lease-board.ts';
import { Ownership } from './scaling/ownership.ts';
import { shardPartitions } from './scaling/partition-plan.ts';
import { EventRecorder } from './status/event-recorder.ts';
import { readinessEvent } from './status/readiness-events.ts';
import { backoffMs } from './time/backoff.ts';
import { systemClock, type Clock } from './time/clock.ts';
import { pause, settleWithin } from './time/waiting.ts';

export interface ManagerOptions {
  /** Names the field manager and the Lease. Replicas with one name and namespace coordinate. */
  name: string;
  /** Where the Leases are. Default: `POD_NAMESPACE`, else the pod's own namespace, else `default`. */
  namespace?: string;
  /** Shown as the holder of a Lease. Default: `POD_NAME`, else the host name. */
  replica?: string;
  /** Default: `KUBECONFIG`, else the pod's account, else `~/.kube/config`. */
  kubeconfig?: string | undefined;
  /** Needs no kubeconfig, and cannot be started. It is for writing manifests, as with `toRbac`. */
  offline?: boolean;
  /** Default `leader`. */
  scaling?: Scaling;
  lease?: Partial<LeaseTiming> | undefined;
  /** How long runs may go on at a hand-over or shutdown before they are aborted. Default 15 s. */
  drainMs?: number;
  /** Times Leases, back-off, rechecks and the deadlines of runs and watches. Default: real time. */
  clock?: Clock;
  /** Default: JSON on standard output. */
  log?: Logger;
  /** Default: OpenTelemetry's global ones, which do nothing until an SDK is registered. */
  meter?: Meter;
  tracer?: Tracer;
}

/** Long-lived work. It is aborted through `signal`; if it throws before that, it is started again after a delay. */
export type Task = (signal: AbortSignal) => void | Promise<void>;

type StatusListener = (after: KubeObject, before: KubeObject, kind: Kind) => void;

const defaultTiming: LeaseTiming = { durationMs: 15_000, renewDeadlineMs: 10_000, renewEveryMs: 2000 };
const taskStopMs = 5000;

/** One replica of an operator: its client, caches, controllers and Lease. Register everything, then `start`. */
export class Manager {
  readonly name: string;
  readonly namespace: string;
  readonly replica: string;
  readonly client: KubeClient;
  readonly clock: Clock;
  readonly log: Logger;
  readonly meter: Meter;
  readonly tracer: Tracer;
  readonly #informers: InformerSet;
  readonly #rights: NeededRights;
  readonly #ownership: Ownership;
  readonly #coordinator: Coordinator;
  readonly #recorder: EventRecorder;
  readonly #controllers: { stop(): void }[] = [];
  readonly #statusListeners: StatusListener[] = [];
  readonly #problemSources: (() => string[])[] = [];
  readonly #preparations: (() => Promise<void>)[] = [];
  readonly #tasks: (() => Promise<void>)[] = [];
  readonly #lifetime = new AbortController();
  readonly #synced = Promise.withResolvers<undefined>();
  readonly #offline: boolean;
  #runningTasks: Promise<unknown> | undefined;
  #stopping: Promise<void> | undefined;

  constructor(options: ManagerOptions) {
    const { name, kubeconfig, scaling = 'leader', drainMs = 15_000, clock = systemClock } = options;
    const {
      namespace = process.env.POD_NAMESPACE ?? podNamespace() ?? 'default',
      replica = process.env.POD_NAME ?? hostname(),
    } = options;
    const { log = pino(), meter = metrics.getMeter(name), tracer = trace.getTracer(name) } = options;
    this.name = name;
    this.namespace = namespace;
    this.replica = replica;
    this.clock = clock;
    this.log = log;
    this.meter = meter;
    this.tracer = tracer;
    this.#offline = options.offline ?? false;
    this.client = (this.#offline ? KubeClient.offline() : KubeClient.connect({ name, kubeconfig })).with({
      guard: () => this.#ownership.enforceDeadline(),
      onForbidden: (error) => this.#rights.noteForbidden(error),
    });
    this.#rights = new NeededRights(log);
    this.needs(...electionNeed(namespace));
    this.whileRunning('RBAC review', (signal) => this.#rights.watch(this.client, clock, signal));
    this.#informers = new InformerSet(this.client, log, clock);
    this.#recorder = new EventRecorder(this.client, name, log, clock);

    const timing = { ...defaultTiming, ...options.lease };
    const ownership = new Ownership(scaling === 'shard' ? shardPartitions : 1, clock, () =>
      log.error('could not renew the lease in time, and aborts all work'),
    );
    const board = new LeaseBoard(
      { name, namespace, durationMs: timing.durationMs },
      // One request that hangs must leave time for another before the deadline.
      this.client.with({ lane: 'lease', timeoutMs: timing.renewDeadlineMs / 2 }),
      this.informer(kinds.Lease, { namespace, labelSelector: groupSelector(name) }),
      clock,
    );
    this.#ownership = ownership;
    this.#coordinator = new Coordinator(scaling, { replica, board, ownership, timing, drainMs, clock, log });
    meter
      .createObservableGauge('leader_election_master_status', { description: '1 while this replica leads' })
      .addCallback((result) => result.observe(Number(ownership.leading), { name }));
    meter
      .createObservableGauge('reconcile_kit_share_ratio', { description: "This replica's share of all keys" })
      .addCallback((result) => result.observe(this.share, { name }));
  }

  /** Why this replica is not ready: a cache still loading, a missing CRD or right. Empty on a healthy standby too. */
  get problems(): string[] {
    const added = this.#problemSources.flatMap((read) => read());
    return [this.#informers.problems, this.#coordinator.problem ?? [], this.#rights.problems, added].flat();
  }

  /** The RBAC permissions for its Leases, caches and controllers, and those given to `needs`. `toRbac` grants them. */
  get rights(): Right[] {
    return this.#rights.all;
  }

  /** True from the call of `stop` on. */
  get stopping(): boolean {
    return this.#stopping !== undefined;
  }

  get leading(): boolean {
    return this.#ownership.leading;
  }

  /** The part of all keys that this replica owns, from 0 to 1. */
  get share(): number {
    return this.#ownership.share;
  }

  /** A shared cache. Unless it is `optional`, nothing is reconciled before it has synced. */
  informer<T extends KubeObject>(kind: Kind<T>, options: SharedInformerOptions<T> = {}): Informer<T> {
    this.needs(...informerNeed(kind, options));
    return this.#informers.obtain(kind, options);
  }

  /** Declares an RBAC permission that the kit cannot derive: one for your own calls to `client` or `run.client`. */
  needs(kind: KindNames, verbs: readonly string[], options: RightOptions = {}): void {
    this.#rights.declare(kind, verbs, options);
  }

  /** Adds reasons of your own to `problems`, and so to the readiness probe. */
  addProblems(read: () => string[]): void {
    this.#problemSources.push(read);
  }

  control<T extends KubeObject>(options: ControllerOptions<T>): Controller<T> {
    this.#refuseOnceStarted();
    const controller = new Controller(options, {
      managerName: this.name,
      replica: this.replica,
      client: this.client,
      clock: this.clock,
      log: this.log,
      meter: this.meter,
      tracer: this.tracer,
      ownership: this.#ownership,
      recorder: this.#recorder,
      informer: (kind, selection) => this.informer(kind, selection),
      onStatusWritten: (after, before) => {
        const event = readinessEvent(after, before);
        if (event) this.#recorder.record(after, event);
        for (const listener of this.#statusListeners) listener(after, before, options.kind);
      },
    });
    for (const need of controllerNeeds(options)) this.needs(...need);
    this.#controllers.push(controller);
    return controller;
  }

  /** Called after each status write of every controller. */
  onStatusWritten(listener: StatusListener): void {
    this.#statusListeners.push(listener);
  }

  /** For what a replica cannot run without, such as a port. Whoever starts the manager awaits `prepare` first. */
  beforeStart(step: () => Promise<void>): void {
    this.#refuseOnceStarted();
    this.#preparations.push(step);
  }

  /** Runs the steps given to `beforeStart` in turn, and rejects as the first that fails does. */
  async prepare(): Promise<void> {
    for (const step of this.#preparations.splice(0)) await step();
  }

  /** Runs on every replica, from `start` until the last run has ended. Caches may not have synced yet. */
  whileRunning(name: string, task: Task): void {
    this.#refuseOnceStarted();
    this.#tasks.push(() => this.#supervise(name, task, this.#lifetime.signal));
  }

  /** Runs on one replica at a time, under sharding too, with caches synced. A hand-over waits briefly for its end. */
  whileLeading(name: string, task: Task): void {
    this.#refuseOnceStarted();
    this.#ownership.whileLeading((signal) => this.#supervise(name, task, signal));
  }

  /** Returns at once. Caches fill, and only then does the replica stand for election, so standbys are warm. */
  start(): void {
    this.#refuseOnceStarted();
    if (this.#offline) throw new Error('an offline manager cannot be started');
    if (this.#preparations.length > 0) throw new Error('await `prepare()` first: steps were given to `beforeStart`');
    this.#runningTasks = Promise.all(this.#tasks.map((task) => task()));
    void this.#informers.start(this.#lifetime.signal).then(() => {
      this.#synced.resolve(undefined);
      this.#coordinator.start();
    });
  }

  /** Resolves once every cache that is not optional has its first list. */
  whenSynced(): Promise<void> {
    return this.#synced.promise;
  }

  /** Lets runs finish, hands over at once, ends the tasks and closes the connections. */
  stop(options: Pick<ManagerOptions, 'drainMs'> = {}): Promise<void> {
    this.#stopping ??= this.#shutDown(options.drainMs);
    return this.#stopping;
  }

  async #shutDown(drainMs: number | undefined): Promise<void> {
    for (const controller of this.#controllers) controller.stop();
    await this.#coordinator.stop(drainMs);
    this.#lifetime.abort();
    await settleWithin(Promise.resolve(this.#runningTasks), taskStopMs);
    await this.client.close();
  }

  #refuseOnceStarted(): void {
    if (this.#runningTasks) throw new Error('this manager has already been started');
  }

  async #supervise(name: string, task: Task, signal: AbortSignal): Promise<void> {
    // A task starts only after the caller has finished its own bookkeeping.
    await Promise.resolve();
    for (let failures = 1; !signal.aborted; failures += 1) {
      try {
        await task(signal);
        return;
      } catch (error) {
        if (signal.reason === undefined) this.log.error({ task: name, cause: messageOf(error) }, 'a task failed');
        await pause(backoffMs(failures, { firstMs: 500, longestMs: 30_000 }), signal, this.clock);
      }
    }
  }
}
