import { posix } from 'node:path';
import { createGunzip } from 'node:zlib';
import { entries } from 'tar';
import { ArchiveTooLarge, SourceError } from './source-error.ts';

/** The files of a source, by their path from its root. */
export interface Files {
  readonly paths: readonly string[];
  /** Links are never followed. They are listed so that a linked secrets file is not taken for a removed one. */
  readonly links: readonly string[];
  read(path: string): Buffer | undefined;
}

type Keep = (path: string) => boolean;

export interface ArchiveLimits {
  readonly packedBytes: number;
  readonly unpackedBytes: number;
  /** Of the files that are kept in memory. */
  readonly keptBytes: number;
  /** A larger file is not read. It is given as one byte more than this, for its reader to refuse by name. */
  readonly fileBytes: number;
  readonly entries: number;
}

const MiB = 2 ** 20;
export const archiveLimits: ArchiveLimits = {
  packedBytes: 100 * MiB,
  unpackedBytes: 1024 * MiB,
  keptBytes: 128 * MiB,
  fileBytes: 5 * MiB,
  entries: 200_000,
};

/** A verified `.tar.gz`. It is unpacked in memory, so no entry can reach the file system. */
export class Archive {
  /** Archives with one digest have the same content. */
  readonly digest: string;
  readonly #packed: Buffer;
  readonly #limits: ArchiveLimits;
  readonly #unpacked = new Map<Keep, Promise<Files>>();
  #unpackedBytes = 0;
  onGrowth: (() => void) | undefined;

  constructor(packed: Buffer, digest: string, limits = archiveLimits) {
    this.digest = digest;
    this.#packed = packed;
    this.#limits = limits;
  }

  /** The memory that it holds. */
  get size(): number {
    return this.#packed.length + this.#unpackedBytes;
  }

  /** As `unpack`, but the files are kept for all who pass the same function. `measure` runs the work, if there is any. */
  unpackOnce(keep: Keep, measure: (work: () => Promise<Files>) => Promise<Files>): Promise<Files> {
    const unpacked =
      this.#unpacked.get(keep) ??
      measure(async () => {
        const files = await this.unpack(keep);
        const buffers = new Set(files.paths.map((path) => files.read(path)));
        this.#unpackedBytes += buffers.values().reduce((sum, buffer) => sum + (buffer?.length ?? 0), 0);
        this.onGrowth?.();
        return files;
      });
    this.#unpacked.set(keep, unpacked);
    return unpacked;
  }

  async unpack(keep: Keep): Promise<Files> {
    const limits = this.#limits;
    const files = new Map<string, Buffer>();
    const links: string[] = [];
    let [count, kept] = [0, 0];
    let oversized: Buffer | undefined;
    try {
      for await (const entry of entries(inflate(this.#packed, limits), { strict: true })) {
        const path = posix.normalize(entry.path);
        if (++count > limits.entries) throw refusal(`has more than ${limits.entries} entries`);
        if (path.startsWith('/') || path.split('/').includes('..')) throw refusal('has an entry outside its own root');
        if (entry.type === 'SymbolicLink' || entry.type === 'Link') links.push(path);
        if (entry.type !== 'File' || !keep(path)) continue;

        const isTooLarge = entry.size > limits.fileBytes;
        if (!isTooLarge && (kept += entry.size) > limits.keptBytes) {
          throw new ArchiveTooLarge(
            limits,
            `the source's archive has over ${limits.keptBytes / MiB} MiB of files to read`,
          );
        }
        files.set(
          path,
          isTooLarge ? (oversized ??= Buffer.alloc(limits.fileBytes + 1)) : Buffer.from(await entry.arrayBuffer()),
        );
      }
    } catch (error) {
      throw error instanceof SourceError ? error : refusal('is not a whole .tar.gz');
    }
    return { paths: [...files.keys()], links, read: (path) => files.get(path) };
  }
}

function refusal(cause: string): SourceError {
  return new SourceError('InvalidArchive', `the source's archive ${cause}`);
}

async function* inflate(packed: Buffer, limits: ArchiveLimits): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of createGunzip({ chunkSize: 256 * 1024 }).end(packed) as AsyncIterable<Buffer>) {
    // The reader would inflate a second layer by itself, past our count.
    if (size === 0 && chunk.toString('hex', 0, 2) === '1f8b') throw refusal('is packed twice');
    size += chunk.length;
    if (size > limits.unpackedBytes) {
      throw new ArchiveTooLarge(limits, `the source's archive unpacks to over ${limits.unpackedBytes / MiB} MiB`);
    }
    yield chunk;
  }
}
