// Packs a folder's functions for the pods, which unpack them as they start. No pod is given access to the source.
import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { Header, Pax } from 'tar';
import { mostFunctions } from '../api/migrations.ts';
import type { Config } from './config.ts';
import { FolderError, type FolderFiles } from './folder-files.ts';

export interface PackedFunctions {
  names: string[];
  /** A .tar.gz, in parts that each fit a Secret. Each is named after the whole, so other files get other Secrets. */
  parts: { name: string; bytes: Buffer }[];
}

/** The router reads these from the file `functions.json`. The paths are from the folder. */
interface FunctionEntry {
  entrypoint: string;
  importMap: string | undefined;
  verifyJwt: boolean | undefined;
  staticFiles: string[] | undefined;
}

const partBytes = 1_000_000;
const mostParts = 8;
const blockBytes = 512;

/** A function may import from anywhere in the folder. Without SQL and settings, a new migration restarts no pod. */
const isForFunctions = (file: string): boolean =>
  !/(^|\/)\.env[^/]*$/.test(file) && (file.startsWith('functions/') || !/^migrations\/|\.(sql|toml|md)$/.test(file));

function findFunctions({ files, pathOf }: FolderFiles, config: Config): Map<string, FunctionEntry> {
  const configured = new Map(Object.entries(config.functions ?? {}));
  const found = files.keys().flatMap((file) => /^functions\/([A-Za-z][\w-]*)\/index\.ts$/.exec(file)?.slice(1) ?? []);
  const names = [...new Set([...found, ...configured.keys()])].filter(
    (name) => configured.get(name)?.enabled !== false,
  );
  if (names.length > mostFunctions) throw new FolderError(`There are over ${mostFunctions} functions`);

  function entryOf(name: string): FunctionEntry {
    if (!/^[A-Za-z][\w-]{0,99}$/.test(name))
      throw new FolderError(`The name of the function ${name} must be letters, digits, "_" and "-"`);
    const { entrypoint: given, import_map, verify_jwt, static_files } = configured.get(name) ?? {};
    const existing = (path: string): string => {
      const file = posix.normalize(path);
      if (files.has(file) && isForFunctions(file)) return file;
      throw new FolderError(`The function ${name} needs ${path}, which is not in ${pathOf('')}`);
    };
    const entrypoint = existing(given || `functions/${name}/index.ts`);
    const beside = ['deno.json', 'deno.jsonc', 'import_map.json'].map((map) => posix.join(entrypoint, '..', map));
    const importMap = import_map
      ? existing(import_map)
      : [...beside, 'functions/import_map.json'].find((map) => files.has(map));
    return { entrypoint, importMap, verifyJwt: verify_jwt, staticFiles: static_files };
  }
  return new Map(names.sort().map((name) => [name, entryOf(name)]));
}

/** With no times and no owners, the same files give the same bytes. */
function tarOf(files: [path: string, bytes: Buffer][]): Buffer {
  const blocks = files.flatMap(([path, bytes]) => {
    const block = Buffer.alloc(blockBytes);
    const fields = { path, size: bytes.length, mode: 0o644, uid: 0, gid: 0, mtime: new Date(0) };
    const hasLongName = new Header({ ...fields, type: 'File' }).encode(block);
    const padding = Buffer.alloc(-bytes.length & (blockBytes - 1));
    return [...(hasLongName ? [new Pax(fields).encode()] : []), block, bytes, padding];
  });
  return Buffer.concat([...blocks, Buffer.alloc(2 * blockBytes)]);
}

export async function packFunctions(folder: FolderFiles, config: Config): Promise<PackedFunctions> {
  const functions = findFunctions(folder, config);
  if (functions.size === 0) return { names: [], parts: [] };
  const files = [...folder.files].flatMap(([file, bytes]): [string, Buffer][] =>
    isForFunctions(file) ? [[`supabase/${file}`, bytes]] : [],
  );
  const index = Buffer.from(JSON.stringify(Object.fromEntries(functions)));
  const packed = await promisify(gzip)(tarOf([['functions.json', index], ...files]));
  const count = Math.ceil(packed.length / partBytes);
  if (count > mostParts)
    throw new FolderError(`The functions' files are over ${mostParts} MB when packed. Keep large files in Storage`);
  const digest = hash('sha256', packed).slice(0, 12);
  const parts = Array.from({ length: count }, (_, index) => ({
    name: `functions-${digest}-${index}`,
    bytes: packed.subarray(index * partBytes, (index + 1) * partBytes),
  }));
  return { names: [...functions.keys()], parts };
}
