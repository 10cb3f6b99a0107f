import type { Informer } from '../cache/informer.ts';
import { MultiMap } from '../cache/multimap.ts';
import type { Change } from '../cache/store.ts';
import { keyOf, type KubeObject, type ObjectRef } from '../resources/objects.ts';

type Readers = MultiMap<string, string>;

/** Remembers which other objects each key read in its last run, so that their changes can wake it. */
export class Dependencies {
  readonly #wake: (key: string, change: Change<KubeObject>) => void;
  readonly #readersByInformer = new Map<object, Readers>();
  readonly #readsByKey = new Map<string, { readers: Readers; readKey: string }[]>();

  constructor(wake: (key: string, change: Change<KubeObject>) => void) {
    this.#wake = wake;
  }

  add<T extends KubeObject>(key: string, informer: Informer<T>, ref: ObjectRef): void {
    const readers = this.#readersByInformer.get(informer) ?? this.#listenTo(informer);
    const readKey = informer.kind.namespaced ? keyOf(ref) : ref.name;
    readers.add(readKey, key);
    const reads = this.#readsByKey.get(key) ?? [];
    reads.push({ readers, readKey });
    this.#readsByKey.set(key, reads);
  }

  forget(key: string): void {
    for (const { readers, readKey } of this.#readsByKey.get(key) ?? []) readers.delete(readKey, key);
    this.#readsByKey.delete(key);
  }

  #listenTo<T extends KubeObject>(informer: Informer<T>): Readers {
    const readers: Readers = new MultiMap();
    informer.onChange((change) => {
      for (const key of readers.get(keyOf(change.object.metadata))) this.#wake(key, change);
    });
    this.#readersByInformer.set(informer, readers);
    return readers;
  }
}
