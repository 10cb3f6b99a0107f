import type { Informer } from '../cache/informer.ts';
import type { KubeClient } from '../client/client.ts';
import { hasCode } from '../client/errors.ts';
import { sameJson } from '../resources/json.ts';
import type { KubeObject } from '../resources/objects.ts';

/** The run worked on an outdated object. That is no failure: it starts again on the current one. */
export class StaleObjectError extends Error {
  override readonly name = 'StaleObjectError';
}

type WithStatus<T> = T & { status?: object };

/** The object that a run is about. Each write to it is guarded by the version that the run has seen. */
export class Subject<T extends KubeObject> {
  readonly #informer: Informer<T>;
  readonly #onWritten: (object: KubeObject) => void;
  #current: WithStatus<T>;
  /** A write was repeated on top of another's change, so `current` is newer than what the reconciler was given. */
  #hasUnseenChange = false;

  constructor(object: T, informer: Informer<T>, onWritten: (object: KubeObject) => void) {
    this.#current = object;
    this.#informer = informer;
    this.#onWritten = onWritten;
  }

  get current(): WithStatus<T> {
    return this.#current;
  }

  hasFinalizer(name: string): boolean {
    return this.#current.metadata.finalizers?.includes(name) ?? false;
  }

  async addFinalizer(client: KubeClient, name: string): Promise<void> {
    this.#adopt(await this.#patchFinalizers(client, (others) => [...others.filter((other) => other !== name), name]));
  }

  async removeFinalizer(client: KubeClient, name: string): Promise<void> {
    const patched = await this.#patchFinalizers(client, (all) => all.filter((other) => other !== name));
    // With its last finalizer a deleted object is gone, and the answer must not put it back in the cache.
    const isGone = patched.metadata.deletionTimestamp !== undefined && !patched.metadata.finalizers?.length;
    if (isGone) this.#current = patched;
    else this.#adopt(patched);
  }

  async writeStatus(client: KubeClient, status: object): Promise<void> {
    const { kind } = this.#informer;
    this.#adopt(await this.#guarded(client, () => client.replace(kind, { ...this.#current, status }, 'status')));
  }

  /** As `writeStatus`, but any change makes the object stale: a new annotation may forbid the step that follows. */
  async writeStatusIfCurrent(client: KubeClient, status: object): Promise<void> {
    if (this.#hasUnseenChange) throw new StaleObjectError();
    const { kind } = this.#informer;
    this.#adopt(await this.#guarded(client, () => client.replace(kind, { ...this.#current, status }, 'status'), 1));
  }

  async confirmCurrent(client: KubeClient): Promise<void> {
    if (this.#hasUnseenChange) throw new StaleObjectError();
    const fresh = await this.#reread(client);
    if (fresh?.metadata.resourceVersion !== this.#current.metadata.resourceVersion) throw new StaleObjectError();
  }

  /** The version in the patch makes it fail if the list has changed, so another's finalizer is never lost. */
  #patchFinalizers(client: KubeClient, change: (finalizers: string[]) => string[]): Promise<T> {
    return this.#guarded(client, () => {
      const { metadata } = this.#current;
      const patch = { resourceVersion: metadata.resourceVersion, finalizers: change(metadata.finalizers ?? []) };
      return client.patch(this.#informer.kind, metadata, { metadata: patch });
    });
  }

  async #guarded(client: KubeClient, write: () => Promise<T>, attemptsLeft = 3): Promise<T> {
    try {
      return await write();
    } catch (error) {
      if (!hasCode(error, 404, 409)) throw error;
      const fresh = await this.#reread(client);
      if (fresh?.metadata.resourceVersion === this.#current.metadata.resourceVersion) throw error;
      if (fresh === undefined || attemptsLeft === 1 || !this.#hasSameSubstance(fresh)) throw new StaleObjectError();
      this.#current = fresh;
      this.#hasUnseenChange = true;
      return this.#guarded(client, write, attemptsLeft - 1);
    }
  }

  /** If only labels or the like have changed, what the run found still holds. That change earns a run of its own. */
  #hasSameSubstance(fresh: WithStatus<T>): boolean {
    const substance = ({ metadata, status }: WithStatus<T>): unknown => [
      [metadata.uid, metadata.generation, metadata.deletionTimestamp],
      status,
    ];
    return sameJson(substance(fresh), substance(this.#current));
  }

  /** Through the cache, the fresh object wakes its key. One that is gone leaves nothing to do. */
  async #reread(client: KubeClient): Promise<T | undefined> {
    const fresh = await client.find(this.#informer.kind, this.#current.metadata);
    if (fresh) this.#informer.remember(fresh);
    return fresh;
  }

  #adopt(written: T): void {
    this.#current = written;
    this.#onWritten(written);
    this.#informer.remember(written);
  }
}
