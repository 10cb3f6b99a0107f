import type { Meter, Tracer } from '@opentelemetry/api';
import type { Logger } from 'pino';
import type { Informer, InformerOptions } from '../cache/informer.ts';
import type { Change } from '../cache/store.ts';
import { childrenSelector, ownerKeyOf } from '../children/marks.ts';
import { OwnedKind } from '../children/owned-kind.ts';
import type { KubeClient } from '../client/client.ts';
import { WorkQueue, type Priority, type WorkItem } from '../queue/work-queue.ts';
import { isResourceDefinition } from '../resources/define-resource.ts';
import { qualifiedPlural, type Kind } from '../resources/kind.ts';
import { keyOf, refOf, type KubeObject, type ObjectRef } from '../resources/objects.ts';
import type { Ownership } from '../scaling/ownership.ts';
import { PartitionLabel } from '../scaling/partition-label.ts';
import { ShardCache } from '../scaling/shard-cache.ts';
import type { EventRecorder } from '../status/event-recorder.ts';
import { observeReadiness } from '../status/readiness-metrics.ts';
import { backoffMs } from '../time/backoff.ts';
import type { Clock, Timer } from '../time/clock.ts';
import type { ControllerOptions } from './contract.ts';
import { Dependencies } from './dependencies.ts';
import { ControllerMetrics } from './metrics.ts';
import { OpenTraces } from './open-traces.ts';
import { Runner, type RunResult } from './runner.ts';
import { currentTraceparent, traceparentOf } from './tracing.ts';

/** What a manager lends to its controllers. */
export interface ControllerParts {
  managerName: string;
  replica: string;
  client: KubeClient;
  clock: Clock;
  log: Logger;
  meter: Meter;
  tracer: Tracer;
  ownership: Ownership;
  recorder: EventRecorder;
  informer: <T extends KubeObject>(kind: Kind<T>, options: InformerOptions<T>) => Informer<T>;
  onStatusWritten: (after: KubeObject, before: KubeObject) => void;
}

/** The echo of a run's own write can arrive before the write's answer, so changes are judged when the run ends. */
interface Echoes {
  changes: Change<KubeObject>[];
  written: Set<string>;
}

const settled = new Set<RunResult['type']>(['done', 'stalled', 'suspended']);
const retryBackoff = { firstMs: 250, longestMs: 60_000 };

function versionOf({ metadata }: KubeObject): string {
  return `${metadata.uid}@${metadata.resourceVersion}`;
}

/** Decides when each object of a kind is run. Made by `Manager.control`. */
export class Controller<T extends KubeObject> {
  /** The cache of the controller's own kind. With `shardCache`, an object that leaves the share counts as deleted. */
  readonly informer: Informer<T>;
  readonly #options: ControllerOptions<T>;
  readonly #ownership: Ownership;
  readonly #shardCache: ShardCache<T> | undefined;
  readonly #clock: Clock;
  readonly #queue: WorkQueue;
  readonly #runner: Runner<T>;
  readonly #metrics: ControllerMetrics;
  readonly #dependencies = new Dependencies((key, change) => this.#wakeFor(key, change));
  readonly #running = new Map<string, Echoes>();
  readonly #traces = new OpenTraces(() => this.#clock.now());
  readonly #failures = new Map<string, number>();
  readonly #stalled = new Set<string>();
  #resync: Timer | undefined;

  constructor(options: ControllerOptions<T>, parts: ControllerParts) {
    const { kind, name = kind.kind.toLowerCase(), namespace, labelSelector, tenantOf } = options;
    const { concurrency = tenantOf ? 32 : 16 } = options;
    this.#shardCache =
      options.shardCache && parts.ownership.partitionCount > 1
        ? new ShardCache(
            kind,
            { namespace, labelSelector },
            {
              ...parts,
              label: new PartitionLabel(parts.managerName, name),
              log: parts.log.child({ controller: name }),
              shardKey: (object) => this.#shardKey(object),
              wake: (owner) => this.wake(owner),
            },
          )
        : undefined;
    this.informer = this.#shardCache?.informer ?? parts.informer(kind, { namespace, labelSelector });
    this.#options = options;
    this.#clock = parts.clock;
    this.#ownership = parts.ownership;
    this.#queue = new WorkQueue(
      (item) => this.#work(item),
      concurrency,
      parts.clock,
      tenantOf && ((key) => this.#tenantOf(key)),
    );
    this.#metrics = new ControllerMetrics(parts.meter, name, this.#queue, concurrency);
    if (isResourceDefinition(kind)) {
      const isLeading = (): boolean => parts.ownership.leading;
      const holds = (object: T): boolean => parts.ownership.holds(this.#shardKey(object));
      const shard = this.#shardCache && { name: parts.replica, holds };
      observeReadiness(parts.meter, this.informer, { isLeading, shard, named: options.namedInMetrics ?? true });
    }
    this.#runner = new Runner({
      ...parts,
      name,
      options,
      informer: this.informer,
      log: parts.log.child({ controller: name }),
      dependencies: this.#dependencies,
      ownedKinds: new Map(options.owns?.map((owned) => [qualifiedPlural(owned), this.#own(owned, parts)])),
      onStatusWritten(after, before) {
        options.onStatusWritten?.(after, before);
        parts.onStatusWritten(after, before);
      },
    });

    this.informer.onChange((change) => {
      const key = keyOf(change.object.metadata);
      if (change.type === 'deleted') this.#forget(key);
      else this.#wakeFor(key, change);
    });
    parts.ownership.onGranted((wasGranted) => this.#sweep((object) => wasGranted(this.#shardKey(object))));
    this.#planResync(parts.clock);
  }

  /** Runs the objects that `affected` names whenever an object in another cache changes. It sees old and new states. */
  watch<Other extends KubeObject>(
    informer: Informer<Other>,
    affected: (object: Other, change: Change<Other>) => Iterable<ObjectRef>,
  ): this {
    informer.onChange((change) => {
      // Until the controller's own cache has synced, every object is still to be run anyway.
      if (!this.informer.synced) return;
      const states = change.previous ? [change.previous, change.object] : [change.object];
      for (const state of states) for (const ref of affected(state, change)) this.#wakeFor(keyOf(ref), change);
    });
    return this;
  }

  /** Runs an object soon, in the current trace, if this replica owns it. For news from outside Kubernetes. */
  wake(ref: ObjectRef, priority: Priority = 'change'): void {
    this.#enqueue(keyOf(ref), priority, currentTraceparent());
  }

  /** Runs an object soon, in the trace of the write that made a change. For listeners that `watch` does not fit. */
  wakeAfter(change: Change<KubeObject>, ref: ObjectRef): void {
    this.#enqueue(keyOf(ref), 'change', traceparentOf(change));
  }

  /** Starts no further run. `Manager.stop` calls it. */
  stop(): void {
    this.#resync?.clear();
    this.#queue.stop();
    this.#shardCache?.labeller.stop();
  }

  #planResync(clock: Clock): void {
    this.#resync = clock.after(this.#options.resyncMs ?? 10 * 3600_000, () => {
      this.#planResync(clock);
      this.#sweep(({ metadata }) => !this.#stalled.has(keyOf(metadata)));
    });
    this.#resync.unref();
  }

  #own(kind: Kind, parts: ControllerParts): OwnedKind {
    const { namespace, kind: ownerKind } = this.#options;
    const selection = { namespace, labelSelector: childrenSelector(ownerKind.kind) };
    const owned = this.#shardCache?.own(kind, selection) ?? new OwnedKind(parts.informer(kind, selection));
    this.watch(owned.informer, (child) => {
      const ownerKey = ownerKeyOf(child);
      return ownerKey === undefined ? [] : [refOf(ownerKey)];
    });
    return owned;
  }

  #shardKey(object: T): string {
    try {
      return this.#options.shardKey?.(object) ?? keyOf(object.metadata);
    } catch {
      // The object is not validated yet. Every replica falls back alike, and its run reports what is wrong.
      return keyOf(object.metadata);
    }
  }

  #tenantOf(key: string): string {
    const ref = refOf(key);
    try {
      const object = this.informer.get(ref);
      return (object && this.#options.tenantOf?.(object)) ?? '';
    } catch {
      // The object is not validated yet, and its run reports what is wrong.
      return ref.namespace ?? '';
    }
  }

  #sweep(include: (object: T) => boolean): void {
    for (const object of this.informer.synced ? this.informer.list() : []) {
      if (include(object)) this.#enqueue(keyOf(object.metadata), 'background');
    }
  }

  #wakeFor(key: string, change: Change<KubeObject>): void {
    if (this.#shardCache?.label.isAllOf(change)) return;
    const echoes = this.#running.get(key);
    if (echoes) echoes.changes.push(change);
    else this.#enqueue(key, change.initial ? 'background' : 'change', traceparentOf(change));
  }

  #enqueue(key: string, priority: Priority, traceparent?: string): void {
    const object = this.informer.synced ? this.informer.get(refOf(key)) : undefined;
    if (object === undefined || !this.#ownership.holds(this.#shardKey(object))) return;
    if (traceparent !== undefined) this.#traces.join(key, traceparent);
    this.#metrics.countAdd();
    this.#queue.add(key, priority);
  }

  #forget(key: string): void {
    this.#dependencies.forget(key);
    this.#traces.leave(key);
    this.#failures.delete(key);
    this.#stalled.delete(key);
  }

  async #work(item: WorkItem): Promise<void> {
    const { key } = item;
    if (this.#shardCache) await this.#shardCache.labeller.settle(key);
    const object = this.informer.get(refOf(key));
    const permit = object && this.#ownership.acquire(this.#shardKey(object));
    if (!object || !permit) {
      this.#forget(key);
      return;
    }
    const echoes: Echoes = { changes: [], written: new Set() };
    const traceparent = this.#traces.of(key);
    const startedAt = performance.now();
    this.#dependencies.forget(key);
    this.#running.set(key, echoes);

    const onWritten = (written: KubeObject): void => void echoes.written.add(versionOf(written));
    const result = await this.#runner.run({ object, ownership: permit.signal, traceparent, onWritten });

    this.#running.delete(key);
    permit.release();
    if (traceparent !== undefined && settled.has(result.type)) this.#traces.leave(key, traceparent);
    if ('reason' in result) this.#metrics.countRun(item, startedAt, result);
    if (this.informer.get(refOf(key))?.metadata.uid === object.metadata.uid) this.#planSequel(item, result);
    else this.#forget(key);
    for (const change of echoes.changes) {
      if (change.type === 'deleted' || !echoes.written.has(versionOf(change.object))) this.#wakeFor(key, change);
    }
  }

  #planSequel({ key, priority }: WorkItem, result: RunResult): void {
    if (result.type === 'stalled') this.#stalled.add(key);
    else this.#stalled.delete(key);
    // The fresh copy of a stale object wakes it at once. This timer is for one that the cache could not take in.
    if (result.type === 'retry' || result.type === 'stale') {
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      this.#queue.addAfter(key, backoffMs(failures, retryBackoff), priority);
      return;
    }
    this.#failures.delete(key);
    if ('recheckAfterMs' in result && result.recheckAfterMs !== undefined) {
      this.#queue.addAfter(key, result.recheckAfterMs, 'background');
    }
  }
}
