import {
  done,
  findCondition,
  kinds,
  NotOursError,
  parseSpec,
  stalled,
  wait,
  timestamp,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import { z } from 'zod';
import type { DatabaseState } from '../api/database-state.ts';
import { instanceRecordSchema } from '../api/instance-record.ts';
import { leftOutSchema, type Store, type SupabaseBackup } from '../api/supabase-backup.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { recordKey } from '../keys/keys-secret.ts';
import type { OperatorContext } from '../operator/context.ts';
import { decodeSecret } from '../operator/references.ts';
import { layOut, serviceHost, type Layout } from '../stack/layout.ts';
import { memberImage } from '../stack/member-names.ts';
import { scriptCommand } from './job-manifest.ts';
import { resultOf, runJob, transfer, type JobState } from './jobs.ts';
import { manifestSchema, type Manifest } from './manifest.ts';
import { whatIsMissing } from './schedule.ts';
import { formatVersion } from './scripts.ts';
import { locationOf, openStore, reconcileVolume, storeFor } from './stores.ts';

type BackupRun = Run<SupabaseBackup>;

interface Source {
  instance: SupabaseInstance;
  layout: Layout;
  state: DatabaseState;
  store: Store;
}

const resultSchema = z.object({
  sizeBytes: z.int(),
  checksum: z.string().max(80),
  postgresVersion: z.string().max(32),
  leftOut: leftOutSchema.optional(),
});
const now = (): string => timestamp();
const soon = { recheckAfterMs: 3000 };

async function dump(
  run: BackupRun,
  operator: OperatorContext,
  { instance, layout, state, store }: Source,
): Promise<JobState> {
  const { names, database, ingress } = layout;
  const { [recordKey]: record, ...keys } = decodeSecret(
    await run.client.get(kinds.Secret, { namespace: names.namespace, name: names.keysSecret }),
  );
  const image = memberImage(state, state.primary);
  // A Secret that was just put back by hand has no record yet.
  const { rotations, adopted } = instanceRecordSchema.parse(
    record === undefined ? instance.status : JSON.parse(record),
  );
  const manifest: Omit<Manifest, 'postgresVersion' | 'databases'> = {
    formatVersion,
    projectName: names.project,
    instanceUid: instance.metadata.uid,
    startTime: run.status.startTime ?? '',
    chartVersion: state.chartVersion,
    postgresImage: image,
    hosts: ingress.hosts,
    rotations,
    adopted: manifestSchema.shape.adopted.parse(adopted),
  };
  return runJob(run, operator, {
    // One name for all backups of an instance, so that whichever makes the Job has the turn.
    name: `backup-${instance.metadata.uid}`,
    labels: names.labels,
    store,
    steps: [
      { name: 'dump', image, command: scriptCommand('dump.sh') },
      ...(store.claim === undefined ? [transfer(operator, 'upload')] : []),
    ],
    inputs: {
      // Only the second leads to the primary once the instance is being deleted.
      PGHOST: `${database.host},${serviceHost(names, 'db-private')}`,
      PGUSER: 'supabase_admin',
      PGPASSWORD: keys['postgres-password'] ?? '',
      SYSTEM_IDENTIFIER: state.systemIdentifier ?? '',
      'keys.json': JSON.stringify(keys),
      'manifest.json': JSON.stringify(manifest),
    },
  });
}

/** The end is on record before the Job goes, since nothing else tells that the work was done. */
async function finish(run: BackupRun, status: Partial<BackupRun['status']>): Promise<Outcome> {
  if (run.status.completionTime === undefined) {
    Object.assign(run.status, status, { completionTime: now() });
    await run.saveStatus();
  }
  await run.prune(kinds.Job, kinds.Secret);
  if (run.status.phase === 'Failed') return stalled('BackupFailed', run.status.errorMessage ?? '');
  const message = `The stored copy was read back and checked. ${whatIsMissing(run.status)}`;
  return done({ reason: 'BackupCompleted', message });
}

const fail = (run: BackupRun, errorMessage: string): Promise<Outcome> => finish(run, { phase: 'Failed', errorMessage });

function withRemedy(cause: string, { claim }: Store): string {
  if (claim === undefined || !cause.includes('No space left')) return cause;
  return `${cause} Raise backup.volume.size, lower backup.retention.count, or delete backups that were made by hand.`;
}

/** A mistake elsewhere in the spec stalls the instance, but its database runs on and can be backed up. */
export function problemForBackup(instance: SupabaseInstance): string | undefined {
  const { projectName, backup, database } = instance.spec;
  const spec = { projectName, backup, database: { volume: database?.volume } };
  return parseSpec(SupabaseInstance, { ...instance, spec }).problem;
}

export async function takeBackup(backup: SupabaseBackup, run: BackupRun, operator: OperatorContext): Promise<Outcome> {
  if (run.status.completionTime !== undefined) return finish(run, {});
  run.status.phase ??= 'Pending';
  const { name, uid = run.status.instanceUid } = backup.spec.instanceRef;
  const instance = run.read(operator.instances, { name });
  if (!instance && uid === undefined) return wait('InstanceNotFound', `There is no SupabaseInstance ${name}.`);
  if (!instance || instance.metadata.uid !== (uid ?? instance.metadata.uid))
    return fail(run, `SupabaseInstance ${name} is gone.`);
  Object.assign(run.status, { instanceUid: instance.metadata.uid, projectName: instance.spec.projectName });
  const problem = problemForBackup(instance);
  if (problem !== undefined)
    return wait('InstanceInvalid', `The spec of SupabaseInstance ${name} must be corrected first: ${problem}`);
  if (instance.spec.database?.external) return fail(run, 'An external database is backed up by whoever runs it.');

  const [state, ready] = [instance.status?.database, findCondition(instance, 'DatabaseReady')];
  if (ready?.reason === 'DataLost') return fail(run, "The instance's data is lost, so there is nothing to back up.");
  const hasBegun = run.status.store !== undefined;
  if (
    state?.systemIdentifier === undefined ||
    (!hasBegun && (ready?.status !== 'True' || state.promoting !== undefined))
  ) {
    return wait('DatabaseNotReady', `The database of ${name} is not running.`);
  }

  const layout = layOut(instance.spec, operator.settings, state.restore?.hosts);
  const store = run.status.store ?? storeFor(instance, layout.backupNamespace, backup);
  const turn = { namespace: store.namespace, name: `backup-${instance.metadata.uid}` };
  const busy = wait('AnotherBackupRunning', `Another backup of ${name} is running.`, soon);
  if (!run.child(kinds.Secret, turn)) {
    if (await run.client.find(kinds.Secret, turn)) return busy;
    await openStore(run, operator, { instance, layout, store });
    // Whatever a Job may write must be known to whoever cleans up.
    Object.assign(run.status, { store, location: locationOf(store), startTime: now() });
    await run.saveStatus();
  } else {
    // The Job may be waiting for a volume whose class has been corrected since.
    await reconcileVolume(run, operator, { instance, layout, store });
  }
  const job = await dump(run, operator, { instance, layout, state, store }).catch((error: unknown) => {
    if (!(error instanceof NotOursError)) throw error;
  });
  if (!job) return busy;
  run.status.phase = 'Running';
  if (job.type === 'running') return wait('BackupRunning', job.detail, { recheckAfterMs: job.recheckAfterMs });
  if (job.type === 'failed') return fail(run, withRemedy(job.cause, store));
  return finish(run, { phase: 'Completed', ...resultSchema.parse(JSON.parse(resultOf(job.pod, 'dump'))) });
}
