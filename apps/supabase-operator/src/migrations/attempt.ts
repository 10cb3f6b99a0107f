// One attempt at a revision: it is downloaded, read and applied.
import type { ProxySettings } from '@trimtab/controller-host';
import { downloadArtifact, SourceError, type Artifact } from '@trimtab/flux-sources';
import pLimit from 'p-limit';
import type { Migrations, MigrationsStatus } from '../api/migrations.ts';
import { withSession, type Login } from '../sql/session.ts';
import type { Names } from '../stack/layout.ts';
import { filesUnder, FolderError, folderLimits } from './folder-files.ts';
import { readFolder, type Folder } from './folder.ts';
import type { PackedFunctions } from './functions.ts';
import { migrate, type Hold } from './migrate.ts';

export interface Request {
  spec: Migrations;
  artifact: Artifact;
  /** The status from before. */
  known: MigrationsStatus;
  observed: NonNullable<MigrationsStatus['observed']>;
  names: Names;
  login: Login;
  proxy: ProxySettings;
}

export interface Attempted {
  status: MigrationsStatus;
  /** What goes into the Secrets that the status names, if it names new ones. */
  parts: PackedFunctions['parts'];
}

function holdOf({ known, observed }: Request, { digest }: Folder): Hold | undefined {
  if (known.observed?.files !== digest || known.observed.request !== observed.request) return undefined;
  if (known.observed.isHeld === true || known.observed.restore !== observed.restore) return { type: 'restored' };
  const { failedFile: path, message = '' } = known;
  return path === undefined ? undefined : { type: 'failed', path, message };
}

/** An artifact is in memory whole while it is unpacked. */
const inTurn = pLimit(4);

async function fetchFolder({ artifact, spec, proxy }: Request): Promise<Folder | { problem: string }> {
  try {
    return await readFolder(await filesUnder(await downloadArtifact(artifact, folderLimits, proxy), spec.path));
  } catch (error) {
    const isFinal = error instanceof FolderError || (error instanceof SourceError && error.reason === 'InvalidArchive');
    if (!isFinal) throw error;
    return { problem: `${error.message.slice(0, 1500)}.` };
  }
}

/** Throws if trying again may help. */
export async function attempt(request: Request, signal: AbortSignal): Promise<Attempted> {
  const { spec, artifact, known, observed, names, login } = request;
  signal.throwIfAborted();
  const { seed, latest, functions, functionSecrets } = known;
  const kept = { revision: artifact.revision, seed, latest, functions, functionSecrets };
  const folder = await inTurn(fetchFolder, request);
  if ('problem' in folder) {
    // The database was not seen, so a restore or its hold is left for the next attempt.
    const unseen = { ...known.observed, inputs: observed.inputs };
    const blocked = { phase: 'Blocked', reason: 'InvalidFolder', message: folder.problem } as const;
    return { status: { ...kept, ...blocked, observed: unseen }, parts: [] };
  }

  const options = {
    includeAll: spec.includeAll ?? false,
    isSeedDue: seed === 'Pending',
    hold: holdOf(request, folder),
  };
  const migrated = await withSession(login, signal, (session) => migrate(session, folder, options));
  const isHeld = migrated.phase === 'Held' || undefined;
  const status = { ...kept, ...migrated, observed: { ...observed, files: folder.digest, isHeld } };
  // New functions may need the new tables, so the old ones go on serving until those are there.
  if (migrated.phase !== 'Applied') return { status, parts: [] };
  const parts = folder.functions.parts.map(({ name, bytes }) => ({ name: names.of(name), bytes }));
  return {
    status: {
      ...status,
      seed: seed === 'Pending' ? 'Done' : seed,
      functions: folder.functions.names,
      functionSecrets: parts.map(({ name }) => name),
    },
    parts,
  };
}
