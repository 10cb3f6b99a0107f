import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { archiveLimits, type Archive } from '@trimtab/flux-sources';

const MiB = 2 ** 20;

export const folderLimits = { ...archiveLimits, fileBytes: 32 * MiB, keptBytes: 64 * MiB };

/** Only a change of the folder mends it. */
export class FolderError extends Error {}

export interface FolderFiles {
  /** By their paths from the folder, in order. */
  files: Map<string, Buffer>;
  /** The path from the source's root, which is what people know a file by. */
  pathOf: (file: string) => string;
}

export function textOf(path: string, bytes: Buffer): string {
  // UTF-16 with no byte-order mark is valid UTF-8, but for its zeros.
  if (!isUtf8(bytes) || bytes.includes(0)) throw new FolderError(`${path} is not UTF-8 text. Save it as UTF-8`);
  return new TextDecoder().decode(bytes);
}

const isUnused = (file: string): boolean => /^(tests|\.temp|\.branches)\/|(^|\/)(node_modules|\.git)\//.test(file);
const isTelling = (file: string): boolean => /^(migrations\/|functions\/|config\.toml$|seed\.sql$)/.test(file);

export async function filesUnder(archive: Archive, given = 'supabase'): Promise<FolderFiles> {
  const prefix = posix.join('/', given.trim(), '/').slice(1);
  const isInside = (path: string): boolean => path.startsWith(prefix) && !isUnused(path.slice(prefix.length));
  const unpacked = await archive.unpack(isInside);
  const files = new Map(
    unpacked.paths.toSorted().map((path) => [path.slice(prefix.length), unpacked.read(path) ?? Buffer.alloc(0)]),
  );
  const pathOf = (file: string): string => prefix + file;

  if (!files.keys().some(isTelling)) {
    const remedy = 'Set migrations.path to the folder that `supabase init` made';
    throw new FolderError(`The source has no migrations, functions, config.toml or seed.sql in /${prefix}. ${remedy}`);
  }
  const link = unpacked.links.find((path) => isInside(path) && isTelling(path.slice(prefix.length)));
  if (link !== undefined) throw new FolderError(`${link} is a link, which is not followed. Commit the file itself`);
  for (const [file, { length }] of files) {
    if (length > folderLimits.fileBytes)
      throw new FolderError(`${pathOf(file)} is larger than ${folderLimits.fileBytes / MiB} MiB. Split it`);
  }
  return { files, pathOf };
}
