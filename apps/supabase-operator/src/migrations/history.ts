// The Supabase CLI's tables, and how a folder compares with them.
import { hash } from 'node:crypto';
import type { Warning } from '../api/migrations.ts';
import type { Session } from '../sql/session.ts';
import type { Migration } from './folder.ts';

export const historyTable = 'supabase_migrations.schema_migrations';
export const seedsTable = 'supabase_migrations.seed_files';

/** Older versions of the CLI made the first table without its last columns. */
const createTables = `
  create schema if not exists supabase_migrations;
  create table if not exists ${historyTable} (version text not null primary key);
  alter table ${historyTable} add column if not exists statements text[], add column if not exists name text;
  create table if not exists ${seedsTable} (path text not null primary key, hash text not null)`;

const hasTables = `select pg_catalog.to_regclass('${seedsTable}') is not null and exists (
  select from pg_catalog.pg_attribute where attrelid = pg_catalog.to_regclass('${historyTable}') and attname = 'name'
) as ok`;

/** Each tool that writes the table splits and trims in its own way, and Git may change line ends. None of that is an edit. */
const insignificant = /[ \t\r\n\f\v;\u00a0\ufeff]/g;

const digestOf = (sql: string): string => hash('sha256', sql.replace(insignificant, ''));

export interface History {
  /** By version: a digest of the statements, where they were recorded. */
  applied: Map<string, string | null>;
  seeded: Set<string>;
}

export async function readHistory({ query, execute }: Session): Promise<History> {
  // To alter a table would wait for a backup's end, even if there is nothing to alter.
  if (!(await query<{ ok: boolean }>(hasTables))[0]?.ok) await execute(createTables);
  const applied = await query<{ version: string; digest: string | null }>(
    `select version, encode(sha256(convert_to(regexp_replace(array_to_string(statements, ''), $1, '', 'g'), 'UTF8')), 'hex') as digest
     from ${historyTable}`,
    [insignificant.source],
  );
  const seeded = await query<{ path: string }>(`select path from ${seedsTable}`);
  return {
    applied: new Map(applied.map(({ version, digest }) => [version, digest])),
    seeded: new Set(seeded.map(({ path }) => path)),
  };
}

export interface Comparison {
  pending: Migration[];
  /** Why `supabase db push` would refuse to apply them. */
  conflict: Warning | undefined;
  warnings: Warning[];
}

export function listed(names: string[]): string {
  return names.slice(0, 5).join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '');
}

export function compare(migrations: Migration[], applied: History['applied']): Comparison {
  const pending = migrations.filter(({ version }) => !applied.has(version));
  const versions = [...applied.keys()].sort();
  const inFolder = new Set(migrations.map(({ version }) => version));
  const [latest = '', missing] = [versions.at(-1), versions.filter((version) => !inFolder.has(version))];
  const late = pending.filter(({ version }) => version < latest).map(({ path }) => path);

  const edited = migrations
    .filter(({ version, sql }) => applied.get(version) && applied.get(version) !== digestOf(sql))
    .map(({ path }) => ({
      reason: 'MigrationEdited',
      message: `${path} was edited after it was applied, and does not run again. Undo the edit, and put it in a new file.`,
    }));
  const lack = missing.length > 0 && {
    reason: 'MigrationMissing',
    message: `The database has migrations that the folder lacks: ${listed(missing)}. Add their files, or run \`supabase migration repair\`.`,
  };
  const disorder = late.length > 0 && {
    reason: 'MigrationOutOfOrder',
    message: `Out of order, since ${latest} is applied already: ${listed(late)}. Give each a newer version.`,
  };
  return {
    pending,
    conflict: (pending.length > 0 && (disorder || lack)) || undefined,
    warnings: [...edited, ...(lack ? [lack] : [])],
  };
}
