import type { Archive } from '@trimtab/flux-sources';
import { type Content } from '../files/content.ts';

interface AtRevision {
  readonly revision: string;
  /** Why this may not be all that the source holds now. Nothing is pruned while there is a doubt. */
  readonly doubt?: string;
  /** A setting of the source that was not followed. */
  readonly caution?: string;
}

export interface Checkout extends AtRevision {
  readonly archive: Archive;
}

export interface Snapshot extends AtRevision {
  readonly content: Content;
}
