import type { Archive, ArchiveCache, ArchiveLimits } from '@trimtab/flux-sources';
import { type Content } from '../files/content.ts';

interface AtRevision {
  readonly revision: string;
  /** Why this may not be all that the source holds now. Nothing is pruned while there is a doubt. */
  readonly doubt?: string;
  /** A setting of the source that was not followed. */
  readonly caution?: string;
}

/** A version of a source. Nothing is fetched until `obtain` is called. */
export interface Checkout extends AtRevision {
  /** Two checkouts with one `id` have the same content, and were reached with the same rights. */
  readonly id: string;
  /** What the source says of its own size. The limits do not rely on it. */
  readonly packedBytes?: number;
  obtain(cache: ArchiveCache, limits: ArchiveLimits, expectedBytes: number): Promise<Archive>;
}

export interface Snapshot extends AtRevision {
  readonly content: Content;
}
