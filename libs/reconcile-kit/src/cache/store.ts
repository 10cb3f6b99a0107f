import { isNewerVersion, keyOf, type KubeObject } from '../resources/objects.ts';

export interface Change<T> {
  type: 'added' | 'updated' | 'deleted';
  /** For a deletion, the last known state. */
  object: T;
  /** Set for an update. */
  previous?: T;
  /** The object was found by the first list, so it is not news. */
  initial: boolean;
}

/**
 * The objects of one watch. It also takes in the answers to our own calls, which run ahead of the watch,
 * and then never goes back to an older version: a controller reads its own writes.
 */
export class Store<T extends KubeObject> {
  readonly #objects = new Map<string, T>();
  /** Keys whose stored version the watch has not reached. */
  readonly #ahead = new Set<string>();
  readonly #announce: (changes: Change<T>[]) => void;
  #version: string | undefined;

  constructor(announce: (changes: Change<T>[]) => void) {
    this.#announce = announce;
  }

  /** Where the watch stands. Undefined until the first list is complete. */
  get version(): string | undefined {
    return this.#version;
  }

  get objects(): ReadonlyMap<string, T> {
    return this.#objects;
  }

  /** A list that starts now sees every write so far, and overrules them: etcd may even have been restored. */
  beginList(): void {
    this.#ahead.clear();
  }

  /** Listeners are told only once the whole list is in, so that none sees a part of it. */
  completeList(listed: readonly T[], version: string): void {
    const initial = this.#version === undefined;
    const byKey = new Map(listed.map((object) => [keyOf(object.metadata), object]));
    const changes: Change<T>[] = [];
    for (const key of new Set([...this.#objects.keys(), ...byKey.keys()])) {
      if (!this.#isAheadOf(key, version)) changes.push(...this.#set(key, byKey.get(key), initial));
    }
    this.#version = version;
    this.#announce(changes);
  }

  takeEvent(type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK', object: T): void {
    this.#version = object.metadata.resourceVersion;
    if (type === 'BOOKMARK') return;
    const key = keyOf(object.metadata);
    if (this.#isAheadOf(key, this.#version)) return;
    this.#announce(this.#set(key, type === 'DELETED' ? undefined : object));
  }

  takeAnswer(object: T): void {
    const key = keyOf(object.metadata);
    const isNewerThan = (version = ''): boolean => isNewerVersion(object.metadata.resourceVersion, version);
    const stored = this.#objects.get(key)?.metadata.resourceVersion;
    if (this.#version === undefined || !isNewerThan(this.#version) || !isNewerThan(stored)) return;
    this.#ahead.add(key);
    this.#announce(this.#set(key, object));
  }

  #isAheadOf(key: string, version: string): boolean {
    const stored = this.#ahead.has(key) ? this.#objects.get(key) : undefined;
    if (stored && isNewerVersion(stored.metadata.resourceVersion, version)) return true;
    this.#ahead.delete(key);
    return false;
  }

  #set(key: string, object: T | undefined, initial = false): Change<T>[] {
    const previous = this.#objects.get(key);
    if (previous?.metadata.resourceVersion === object?.metadata.resourceVersion) return [];
    if (object) this.#objects.set(key, object);
    else this.#objects.delete(key);

    if (object && previous?.metadata.uid === object.metadata.uid)
      return [{ type: 'updated', object, previous, initial }];
    // Under one name but another uid, one object went and another came.
    const changes: Change<T>[] = previous ? [{ type: 'deleted', object: previous, initial }] : [];
    if (object) changes.push({ type: 'added', object, initial });
    return changes;
  }
}
