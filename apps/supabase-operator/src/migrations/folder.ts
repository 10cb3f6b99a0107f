// Reads a `supabase/` folder by the rules of the Supabase CLI, so that both see the same migrations.
import { createHash, hash } from 'node:crypto';
import { posix } from 'node:path';
import type { Warning } from '../api/migrations.ts';
import { parseConfig, type Config } from './config.ts';
import { FolderError, textOf, type FolderFiles } from './folder-files.ts';
import { packFunctions, type PackedFunctions } from './functions.ts';
import { countOf } from './statements.ts';

export interface SqlFile {
  /** From the source's root. */
  path: string;
  sql: string;
}

export interface Migration extends SqlFile {
  version: string;
  name: string;
}

export interface Seed extends SqlFile {
  /** As the CLI records them. */
  record: { path: string; hash: string };
}

export interface Folder {
  /** By version, which the CLI compares as text. */
  migrations: Migration[];
  seeds: Seed[];
  /** Of both of those. */
  digest: string;
  functions: PackedFunctions;
  warnings: Warning[];
}

const mostMigrations = 10_000;
// Splitting SQL and matching patterns hold up every other project's work meanwhile.
const mostSemicolons = 500_000;
const mostSeedCandidates = 10_000;

/** Early versions of the CLI wrote a first file of this name, with what the image has already. It skips that. */
const isObsoleteInit = ({ version, name }: Migration): boolean =>
  name === 'init' && version.length === 14 && version < '20211209000000';

function readMigrations({ files, pathOf }: FolderFiles): Pick<Folder, 'migrations' | 'warnings'> {
  const [all, warnings]: [Migration[], Warning[]] = [[], []];
  const skip = (path: string, cause: string): void =>
    void warnings.push({ reason: 'FileSkipped', message: `${path} is skipped, as the CLI skips it: ${cause}.` });
  for (const [file, bytes] of files) {
    const path = pathOf(file);
    const [, version, name = ''] = /^migrations\/(\d+)_([^/]*)\.sql$/.exec(file) ?? [];
    if (version !== undefined) all.push({ path, version, name, sql: textOf(path, bytes) });
    else if (/^migrations\/[^/]*\.sql$/i.test(file)) skip(path, 'its name is not <digits>_<name>.sql');
  }
  if (all.length > mostMigrations) throw new FolderError(`There are over ${mostMigrations} migrations. Squash them`);
  all.sort((one, other) => Number(one.version > other.version) - Number(one.version < other.version));
  for (const [index, { version, path }] of all.entries()) {
    const before = all[index - 1];
    if (before?.version === version)
      throw new FolderError(`${before.path} and ${path} have the same version. Give the newer file another`);
  }
  if (!all[0] || !isObsoleteInit(all[0])) return { migrations: all, warnings };
  skip(all[0].path, 'it is an init file of before December 2021');
  return { migrations: all.slice(1), warnings };
}

function readSeeds({ files, pathOf }: FolderFiles, { db }: Config): Seed[] {
  const { enabled = true, sql_paths: patterns = ['seed.sql'] } = db?.seed ?? {};
  let candidates = 0;
  const matches = (enabled ? patterns : []).flatMap((given) => {
    const pattern = posix.normalize(given);
    if (/^(\/|\.\.\/)/.test(pattern))
      throw new FolderError(`The seed ${given} is outside ${pathOf('')}. Move it there`);
    const start = pattern.replace(/[*?[{(\\][^]*/, '');
    const inReach = [...files].filter(([file]) => file.startsWith(start));
    candidates += inReach.length;
    if (candidates > mostSeedCandidates)
      throw new FolderError(
        `The seed patterns reach over ${mostSeedCandidates} files. Give seeds a folder of their own`,
      );
    return inReach.filter(([file]) => matchesPattern(file, pattern));
  });
  return [...new Map(matches)].map(([file, bytes]) => ({
    path: pathOf(file),
    sql: textOf(pathOf(file), bytes),
    record: { path: `supabase/${file}`, hash: hash('sha256', bytes) },
  }));
}

/** A matcher backtracks at each wildcard, so many of them could hold up every other project. */
function matchesPattern(file: string, pattern: string): boolean {
  if (!/^[^*{(]*(\*+[^*{(]*){0,2}$/.test(pattern))
    throw new FolderError(`The seed pattern ${pattern} may have two wildcards, and no braces or parentheses`);
  return posix.matchesGlob(file, pattern);
}

function refuseTooManyStatements(files: SqlFile[]): void {
  let count = 0;
  for (const { path, sql } of files) {
    count += countOf(';', sql);
    if (count > mostSemicolons)
      throw new FolderError(
        `With ${path}, the SQL has over ${mostSemicolons} semicolons. Insert many rows in one statement`,
      );
  }
}

export async function readFolder(folder: FolderFiles): Promise<Folder> {
  const config = parseConfig(folder.pathOf('config.toml'), folder.files.get('config.toml'));
  const { migrations, warnings } =
    config.db?.migrations?.enabled === false ? { migrations: [], warnings: [] } : readMigrations(folder);
  const seeds = readSeeds(folder, config);
  refuseTooManyStatements([...migrations, ...seeds]);
  const digest = createHash('sha256');
  for (const { path, sql } of [...migrations, ...seeds]) digest.update(`${path}\0${sql}\0`);
  const functions = await packFunctions(folder, config);
  return { migrations, seeds, digest: digest.digest('hex').slice(0, 16), functions, warnings };
}
