// The blobs of a cache that several processes share. A stored blob is never replaced or touched: `tar` may be reading
// it, and fails on a file whose times change, or takes a reused inode for a hard link.
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { makePrivateFolder, whileLocked } from '@trimtab/test-kit/servers';

/** An OCI descriptor of a blob in the cache. */
export interface Descriptor {
  mediaType: string;
  digest: string;
  size: number;
}

const keepUnusedMs = 24 * 3600_000;

export function blobPath({ digest }: Descriptor): string {
  return join('blobs', ...digest.split(':'));
}

function stampOf(cache: string, blob: string): string {
  return join(cache, 'used', basename(blob));
}

/** Every change to the cache happens within this. */
export function changeCache<T>(cache: string, change: () => T | Promise<T>): Promise<T> {
  for (const folder of ['blobs/sha256', 'layers', 'used', 'work']) makePrivateFolder(join(cache, folder));
  return whileLocked(cache, change);
}

/** Keeps the blob for another day. Returns whether it is there. */
export function claimBlob(cache: string, descriptor: Descriptor): boolean {
  fs.writeFileSync(stampOf(cache, blobPath(descriptor)), descriptor.mediaType);
  return fs.existsSync(join(cache, blobPath(descriptor)));
}

/** Every edit of an app leaves a layer behind. */
export function pruneImageCache(cache: string): Promise<void> {
  return changeCache(cache, () => {
    for (const entry of fs.globSync(['blobs/sha256/*', 'layers/*', 'used/*', 'work/*'], { cwd: cache })) {
      const witness = entry.startsWith('blobs') ? stampOf(cache, entry) : join(cache, entry);
      const usedAt = fs.statSync(witness, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - usedAt > keepUnusedMs) fs.rmSync(join(cache, entry), { recursive: true, force: true });
    }
  });
}
