import { ArchiveCache, archiveLimits, type Archive, type Files } from '@trimtab/flux-sources';
import { provedLarge, smallLimits } from './sizes.ts';
import type { Checkout } from './snapshot.ts';
import { Turns } from './turns.ts';

const MiB = 2 ** 20;

/** What one pass wants of an archive. */
export interface Reading<Result> {
  readonly namespace: string;
  readonly signal: AbortSignal;
  /** `use` runs kustomize, which takes memory of its own. */
  readonly builds: boolean;
  /** May be called twice. */
  unpack(archive: Archive): Promise<Files>;
  use(files: Files): Promise<Result>;
}

/**
 * Bounds what the sources of all configs hold at once. A source at the limits takes over half of the chart's memory, so
 * large ones are read one at a time, and hold nothing while they wait. Small ones never wait for a large one. Only
 * unpacking shows which a source is, so each is first tried as small.
 */
export class MemoryBudget {
  readonly #smallArchives = new ArchiveCache(32 * MiB);
  readonly #largeArchives = new ArchiveCache(128 * MiB);
  readonly #smallUnpacking = new Turns(1);
  /** A build can wait for a key service, and must not hold up plain files meanwhile. */
  readonly #smallBuilds = new Turns(2);
  readonly #large = new Turns(1);

  async read<Result>(checkout: Checkout, reading: Reading<Result>): Promise<Result> {
    const files =
      (await this.#unpackIfSmall(checkout, reading)) ??
      (await inTurn(this.#large, reading, async () => {
        const unpacked = await this.#unpackLarge(checkout, reading);
        // Most configs read little of a large repository. Those give up their turn before they wait for a key service.
        return bytesOf(unpacked) <= smallLimits.keptBytes ? unpacked : { result: await reading.use(unpacked) };
      }));
    if ('result' in files) return files.result;
    return reading.builds ? inTurn(this.#smallBuilds, reading, () => reading.use(files)) : reading.use(files);
  }

  async #unpackIfSmall(checkout: Checkout, reading: Reading<unknown>): Promise<Files | undefined> {
    if ((checkout.packedBytes ?? 0) > smallLimits.packedBytes) return undefined;
    try {
      // The fetch takes no turn, since a tenant can name a Git host that hangs.
      const archive = await checkout.obtain(this.#smallArchives, smallLimits, 0);
      return await inTurn(this.#smallUnpacking, reading, () => reading.unpack(archive));
    } catch (error) {
      if (provedLarge(error)) return undefined;
      throw error;
    }
  }

  async #unpackLarge(checkout: Checkout, reading: Reading<unknown>): Promise<Files> {
    const expectedBytes = Math.min(checkout.packedBytes ?? Infinity, archiveLimits.packedBytes);
    return reading.unpack(await checkout.obtain(this.#largeArchives, archiveLimits, Math.max(expectedBytes, 0)));
  }
}

function inTurn<Result>(
  turns: Turns,
  { namespace, signal }: Reading<unknown>,
  work: () => Promise<Result>,
): Promise<Result> {
  return turns.run(namespace, () => {
    signal.throwIfAborted();
    return work();
  });
}

function bytesOf(files: Files): number {
  return files.paths.reduce((sum, path) => sum + (files.read(path)?.length ?? 0), 0);
}
