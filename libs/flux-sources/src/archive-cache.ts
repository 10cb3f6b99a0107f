import { LRUCache } from 'lru-cache';
import type { Archive } from './archive.ts';
import { ArchiveTooLarge } from './source-error.ts';

interface Held {
  readonly version: string;
  readonly archive: Promise<Archive>;
}

/** The latest archive of each source, fetched once however many ask. No failure is kept but that of size. */
export class ArchiveCache {
  readonly #held: LRUCache<string, Held>;

  constructor(maxBytes: number) {
    this.#held = new LRUCache({ max: 1000, maxSize: maxBytes });
  }

  /**
   * Callers with one `source` share content, so it must tell apart those who have different rights. Room for
   * `expectedBytes` is made before the fetch, so that what it displaces is not held beside it.
   */
  obtain(source: string, version: string, fetch: () => Promise<Archive>, expectedBytes = 0): Promise<Archive> {
    const known = this.#held.get(source);
    if (known?.version === version) return known.archive;
    const archive = fetch();
    const isCurrent = (): boolean => this.#held.peek(source)?.archive === archive;
    const hold = (bytes: number): void => void this.#held.set(source, { version, archive }, { size: bytes + 1 });
    hold(expectedBytes);
    archive.then(
      (fetched) => {
        fetched.onGrowth = () => {
          if (isCurrent()) hold(fetched.size);
        };
        fetched.onGrowth();
      },
      (error: unknown) => {
        if (!isCurrent()) return;
        if (error instanceof ArchiveTooLarge) hold(0);
        else this.#held.delete(source);
      },
    );
    return archive;
  }
}
