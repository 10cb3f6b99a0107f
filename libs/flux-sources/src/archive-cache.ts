import { LRUCache } from 'lru-cache';
import type { Archive } from './archive.ts';

interface Held {
  readonly version: string;
  readonly archive: Promise<Archive>;
}

/** The latest archive of each source, fetched once however many ask. A failure is not kept. */
export class ArchiveCache {
  readonly #held: LRUCache<string, Held>;

  constructor(maxBytes = 256 * 2 ** 20) {
    this.#held = new LRUCache({ max: 1000, maxSize: maxBytes });
  }

  /** Callers with one `source` share content, so it must tell apart those who have different rights. */
  obtain(source: string, version: string, fetch: () => Promise<Archive>): Promise<Archive> {
    const known = this.#held.get(source);
    if (known?.version === version) return known.archive;
    const archive = fetch();
    const isCurrent = (): boolean => this.#held.peek(source)?.archive === archive;
    this.#held.set(source, { version, archive }, { size: 1 });
    archive.then(
      (fetched) => {
        fetched.onGrowth = () => {
          if (isCurrent()) this.#held.set(source, { version, archive }, { size: fetched.size + 1 });
        };
        fetched.onGrowth();
      },
      () => isCurrent() && this.#held.delete(source),
    );
    return archive;
  }
}
