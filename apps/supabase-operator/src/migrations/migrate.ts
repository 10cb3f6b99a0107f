import { mostWarnings, type MigrationsStatus } from '../api/migrations.ts';
import type { Session } from '../sql/session.ts';
import type { Folder, Migration, Seed } from './folder.ts';
import { compare, historyTable, listed, readHistory, seedsTable } from './history.ts';
import { FileFailure, runFile } from './run-file.ts';

/** Why files that have not changed must not simply run again. */
export type Hold = { type: 'restored' } | { type: 'failed'; path: string; message: string };

export interface MigrateOptions {
  includeAll: boolean;
  isSeedDue: boolean;
  hold: Hold | undefined;
}

export type Migrated = Pick<MigrationsStatus, 'phase' | 'reason' | 'message' | 'failedFile' | 'latest' | 'warnings'>;

const askAgain = 'set the annotation reconcile.fluxcd.io/requestedAt to a new value';

/** The session ends with its lock. Another replica may still be at work, after it has lost its Lease. */
async function takeTurn({ query }: Session): Promise<void> {
  const [row] = await query<{ ok: boolean }>("select pg_try_advisory_lock(hashtext('supabase migrations')) as ok");
  if (!row?.ok) throw new Error('another session is applying migrations');
}

function applyMigration(session: Session, migration: Migration): Promise<void> {
  const insert = `insert into ${historyTable} (version, name, statements) values ($1, $2, $3)`;
  return runFile(session, migration, (all) => session.query(insert, [migration.version, migration.name, all]));
}

function applySeed(session: Session, seed: Seed): Promise<void> {
  const insert = `insert into ${seedsTable} (path, hash) values ($1, $2)`;
  return runFile(session, seed, () => session.query(insert, [seed.record.path, seed.record.hash]));
}

function heldBy(hold: Hold | undefined, paths: string[]): Migrated | undefined {
  if (hold?.type === 'failed' && hold.path === paths[0])
    return { phase: 'Failed', reason: 'MigrationFailed', failedFile: hold.path, message: hold.message };
  if (hold?.type !== 'restored' || paths.length === 0) return undefined;
  // One of them may be the very mistake that the restore was made for.
  const message = `A restore has undone ${listed(paths)}. To apply them again, change an SQL file of the folder, or ${askAgain}.`;
  return { phase: 'Held', reason: 'HeldAfterRestore', message };
}

/** Applies what is pending. Throws if trying again may help. */
export async function migrate(session: Session, folder: Folder, options: MigrateOptions): Promise<Migrated> {
  await takeTurn(session);
  const { applied, seeded } = await readHistory(session);
  const { pending, conflict, warnings: differences } = compare(folder.migrations, applied);
  const seeds = options.isSeedDue ? folder.seeds.filter(({ record }) => !seeded.has(record.path)) : [];
  const warnings = [...differences, ...folder.warnings].slice(0, mostWarnings);
  const ended = (result: Migrated): Migrated => ({
    ...result,
    latest: [...applied.keys()].sort().at(-1)?.slice(0, 255),
    warnings: warnings.length > 0 ? warnings : undefined,
  });

  const held = heldBy(
    options.hold,
    [...pending, ...seeds].map(({ path }) => path),
  );
  if (held) return ended(held);
  if (conflict && !options.includeAll) {
    const message = `${conflict.message} Nothing is applied meanwhile, unless you set migrations.includeAll.`;
    return ended({ phase: 'Blocked', reason: conflict.reason, message });
  }
  try {
    for (const migration of pending) {
      await applyMigration(session, migration);
      applied.set(migration.version, null);
    }
    for (const seed of seeds) await applySeed(session, seed);
    return ended({ phase: 'Applied', reason: 'MigrationsApplied', message: 'Every migration is applied.' });
  } catch (error) {
    if (!(error instanceof FileFailure)) throw error;
    const message = `${error.message} Correct the file, or to try it again ${askAgain}.`;
    return ended({ phase: 'Failed', reason: 'MigrationFailed', failedFile: error.path, message });
  }
}
