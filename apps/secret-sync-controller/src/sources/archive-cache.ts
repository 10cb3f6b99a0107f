import { LRUCache } from 'lru-cache';
import type { Archive } from './archive.ts';

interface Held {
  readonly version: string;
  readonly archive: Promise<Archive>;
}

/** The latest archive of each source, fetched once however many configs ask. A failure is not kept. */
export class ArchiveCache {
  readonly #held = new LRUCache<string, Held>({ max: 1000, maxSize: 256 * 2 ** 20 });

  /** Callers with one `source` share content, so it must tell apart those who have different rights. */
  obtain(source: string, version: string, fetch: () => Promise<Archive>): Promise<Archive> {
    const known = this.#held.get(source);
    if (known?.version === version) return known.archive;
    const held = { version, archive: fetch() };
    const isCurrent = (): boolean => this.#held.peek(source) === held;
    this.#held.set(source, held, { size: 1 });
    held.archive.then(
      ({ size }) => isCurrent() && this.#held.set(source, { ...held }, { size: size + 1 }),
      () => isCurrent() && this.#held.delete(source),
    );
    return held.archive;
  }
}
