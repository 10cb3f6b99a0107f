import type { Logger } from 'pino';
import type { KubeClient, Selection } from '../client/client.ts';
import { hasCode, KubeError, messageOf } from '../client/errors.ts';
import { qualifiedPlural, type Kind } from '../resources/kind.ts';
import { keyOf, type KubeObject, type ObjectRef } from '../resources/objects.ts';
import { matchesSelector, type LabelSelector } from '../resources/selectors.ts';
import { backoffMs } from '../time/backoff.ts';
import { systemClock, type Clock } from '../time/clock.ts';
import { pause } from '../time/waiting.ts';
import { MultiMap } from './multimap.ts';
import { Store, type Change } from './store.ts';

export interface InformerOptions<T> extends Selection {
  /** Returns what to keep of an object. It must keep `metadata`. `managedFields` is always dropped. */
  trim?: (object: T) => T;
  /** For a selection that changes. It is asked before each list, so call `refresh` when it has a new answer. */
  reselect?: () => Reselection<T>;
}

interface Reselection<T> {
  /** Replaces the option of that name. */
  labelSelector: LabelSelector | undefined;
  /** For what no selector can say. An object that fails it counts as deleted. */
  filter?: ((object: T) => boolean) | undefined;
}

/** The cache has no complete list yet. In a reconcile, this becomes a `wait` outcome. */
export class NotSyncedError extends Error {
  override readonly name = 'NotSyncedError';
}

const reconnectBackoff = { firstMs: 400, longestMs: 10_000 };
/** A watch that lasted this long was healthy, however it ended. */
const healthyWatchMs = 2000;

function cannotResume(error: unknown): boolean {
  const causes = error instanceof KubeError ? (error.details?.causes ?? []) : [];
  return hasCode(error, 404, 410) || causes.some(({ reason }) => reason === 'ResourceVersionTooLarge');
}

/** A cache of one kind, kept current by a watch that outlives every failure. Treat its objects as read-only. */
export class Informer<T extends KubeObject = KubeObject> {
  readonly kind: Kind<T>;
  readonly #client: KubeClient;
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #store = new Store<T>((changes) => this.#announce(changes));
  readonly #listeners = new Set<(change: Change<T>) => void>();
  readonly #indexUpdates: ((key: string) => void)[] = [];
  readonly #firstList = Promise.withResolvers<undefined>();
  readonly #firstFailure = Promise.withResolvers<undefined>();
  readonly #awaitingList: (() => void)[] = [];
  #options: InformerOptions<T> & Partial<Reselection<T>>;
  #interruption = new AbortController();
  #lastFailure: string | undefined;
  #forbidden = false;

  constructor(
    client: KubeClient,
    kind: Kind<T>,
    log: Logger,
    options: InformerOptions<T> = {},
    clock: Clock = systemClock,
  ) {
    this.kind = kind;
    this.#client = client.with({ clock });
    this.#clock = clock;
    this.#options = options;
    this.#log = log.child({ informer: qualifiedPlural(kind) });
  }

  /** True from the end of the first complete list on, also while the watch is being restored. */
  get synced(): boolean {
    return this.#store.version !== undefined;
  }

  /** Why it is not synced, such as a missing CRD or right, or that it may no longer watch. */
  get problem(): string | undefined {
    if (this.#forbidden) return this.#lastFailure;
    return this.synced ? undefined : (this.#lastFailure ?? `${qualifiedPlural(this.kind)} are still being listed`);
  }

  whenSynced(): Promise<void> {
    return this.#firstList.promise;
  }

  /** Resolves once the first list is complete or has failed. A kind that the cluster lacks would never sync. */
  whenTried(): Promise<void> {
    return Promise.race([this.#firstList.promise, this.#firstFailure.promise]);
  }

  /** Lists again. It resolves once the cache holds every write made before the call, and waits as long as that takes. */
  refresh(): Promise<void> {
    this.#interruption.abort();
    return new Promise((resolve) => this.#awaitingList.push(resolve));
  }

  /** Like `list` and index look-ups, it throws `NotSyncedError` rather than answer from a partial view. */
  get({ name, namespace }: ObjectRef): T | undefined {
    return this.#objects().get(this.kind.namespaced ? keyOf({ name, namespace }) : name);
  }

  list(): T[] {
    return [...this.#objects().values()];
  }

  /** Returns a look-up of the objects for which `valuesOf` gives a value. */
  index(valuesOf: (object: T) => readonly string[]): (value: string) => T[] {
    const objectsByValue = new MultiMap<string, T>();
    const indexed = new Map<string, { object: T; values: readonly string[] }>();
    const update = (key: string): void => {
      const before = indexed.get(key);
      before?.values.forEach((value) => objectsByValue.delete(value, before.object));
      indexed.delete(key);
      const object = this.#store.objects.get(key);
      if (object === undefined) return;
      const values = valuesOf(object);
      values.forEach((value) => objectsByValue.add(value, object));
      indexed.set(key, { object, values });
    };
    this.#indexUpdates.push(update);
    for (const key of this.#store.objects.keys()) this.#guarded(update, key);
    return (value) => {
      this.#objects();
      return [...objectsByValue.get(value)];
    };
  }

  /** The listener runs after the cache and its indexes have changed. If it throws, that is logged. */
  onChange(listener: (change: Change<T>) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Takes in an object that the API server just returned, so that reads see it before the watch does. */
  remember(object: T): void {
    const { namespace, labelSelector = {}, fieldSelector, metadataOnly } = this.#options;
    // The watch would never report the end of an object outside its selection.
    const inNamespace = namespace === undefined || namespace === object.metadata.namespace;
    if (fieldSelector || !inNamespace || !matchesSelector(labelSelector, object.metadata.labels)) return;
    if (!this.#keeps(object)) return;
    const { apiVersion, kind, metadata } = object;
    this.#store.takeAnswer(this.#trim(metadataOnly ? ({ apiVersion, kind, metadata } as T) : object));
  }

  /** Lists and watches until `signal` aborts. It never rejects. */
  async run(signal: AbortSignal): Promise<void> {
    let mustList = true;
    let failures = 0;
    while (!signal.aborted) {
      this.#interruption = new AbortController();
      const attempt = AbortSignal.any([signal, this.#interruption.signal]);
      const client = this.#client.with({ signal: attempt });
      let watchedFrom = Infinity;
      try {
        if (mustList || this.#awaitingList.length > 0) await this.#list(client);
        mustList = false;
        watchedFrom = this.#clock.now();
        await this.#watch(client);
      } catch (error) {
        mustList ||= cannotResume(error);
        this.#report(error, attempt);
      }
      failures = this.#clock.now() - watchedFrom > healthyWatchMs ? 0 : failures + 1;
      if (failures > 0) await pause(backoffMs(failures, reconnectBackoff), attempt, this.#clock);
    }
  }

  async #list(client: KubeClient): Promise<void> {
    const listed: T[] = [];
    const awaiting = this.#awaitingList.length;
    this.#options = { ...this.#options, ...this.#options.reselect?.() };
    this.#store.beginList();
    const version = await client.listPages(this.kind, this.#options, (page) => {
      for (const object of page) if (this.#keeps(object)) listed.push(this.#trim(object));
    });
    this.#lastFailure = undefined;
    this.#store.completeList(listed, version);
    this.#firstList.resolve(undefined);
    for (const resolve of this.#awaitingList.splice(0, awaiting)) resolve();
  }

  async #watch(client: KubeClient): Promise<void> {
    const selection = { ...this.#options, resourceVersion: this.#store.version ?? '' };
    await client.watch(this.kind, { ...selection, onOpen: () => (this.#forbidden = false) }, ({ type, object }) => {
      if (type === 'BOOKMARK') this.#store.takeEvent(type, object);
      else this.#store.takeEvent(this.#keeps(object) ? type : 'DELETED', this.#trim(object));
    });
    this.#lastFailure = undefined;
  }

  #report(error: unknown, signal: AbortSignal): void {
    if (signal.aborted || hasCode(error, 410)) return;
    const failure = hasCode(error, 404)
      ? `the CRD ${qualifiedPlural(this.kind)} (${this.kind.apiVersion}) is not installed`
      : messageOf(error);
    if (failure !== this.#lastFailure) this.#log.warn({ cause: failure }, 'cannot watch, and will keep trying');
    this.#lastFailure = failure;
    this.#forbidden = hasCode(error, 403);
    this.#firstFailure.resolve(undefined);
  }

  #keeps(object: T): boolean {
    return this.#options.filter?.(object) ?? true;
  }

  #trim(object: T): T {
    // Setting the field frees its memory; `delete` would turn the object into a larger hash table.
    object.metadata.managedFields = undefined;
    try {
      return this.#options.trim?.(object) ?? object;
    } catch (error) {
      this.#log.error({ err: error }, 'a trim function threw, so the object is kept whole');
      return object;
    }
  }

  #objects(): ReadonlyMap<string, T> {
    if (!this.synced) throw new NotSyncedError(this.problem);
    return this.#store.objects;
  }

  #announce(changes: Change<T>[]): void {
    for (const { object } of changes) {
      for (const update of this.#indexUpdates) this.#guarded(update, keyOf(object.metadata));
    }
    for (const change of changes) for (const listener of this.#listeners) this.#guarded(listener, change);
  }

  /** One object that breaks a user's callback must not stop the watch for all the others. */
  #guarded<Argument>(callback: (argument: Argument) => void, argument: Argument): void {
    try {
      callback(argument);
    } catch (error) {
      this.#log.error({ err: error }, 'a change listener or index function threw');
    }
  }
}
