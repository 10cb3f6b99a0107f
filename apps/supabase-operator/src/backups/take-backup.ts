import {
  done,
  findCondition,
  isOutcome,
  kinds,
  NotOursError,
  parseSpec,
  SecretData,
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
import { layOut, serviceHost, type Layout } from '../stack/layout.ts';
import { memberImage } from '../stack/member-names.ts';
import type { JobStep } from './job-manifest.ts';
import { resultOf, runJob, type JobState } from './jobs.ts';
import { manifestSchema, type Manifest } from './manifest.ts';
import { noteDumpBegun } from './release-store.ts';
import { triggerLabel, whatIsMissing } from './schedule.ts';
import { formatVersion } from './scripts.ts';
import { findFiles, runRestic, type FilesStore } from './snapshot-files.ts';
import { storeJob } from './store-jobs.ts';
import { keyIdOf, locationOf, openStore, passphraseOf, reconcileVolume, storeFor } from './stores.ts';

type BackupRun = Run<SupabaseBackup>;

interface Subject {
  backup: SupabaseBackup;
  instance: SupabaseInstance;
  layout: Layout;
  state: DatabaseState;
  store: Store;
  files: FilesStore | undefined;
}

const resultSchema = z.object({
  sizeBytes: z.int(),
  checksum: z.string().max(80),
  postgresVersion: z.string().max(32),
  leftOut: leftOutSchema.optional(),
});
const soon = { recheckAfterMs: 3000 };

/** For these the instance has shut its clients out, so its condition does not say whether the database runs. */
const closedTriggers = ['deletion', 'upgrade'];
const isClosedFor = ({ metadata }: SupabaseBackup): boolean =>
  closedTriggers.includes(metadata.labels?.[triggerLabel] ?? '');

/** One name for the Jobs of all backups of an instance, so that whichever makes it has the turn. */
const jobName = ({ metadata }: SupabaseInstance): string => `backup-${metadata.uid}`;

async function dump(
  run: BackupRun,
  operator: OperatorContext,
  { backup, instance, layout, state, store }: Subject,
  passphrase: string | undefined,
): Promise<JobState> {
  const { names, database, ingress } = layout;
  const { [recordKey]: record, ...keys } = new SecretData(
    await run.client.get(kinds.Secret, { namespace: names.namespace, name: names.keysSecret }),
  ).texts();
  const archive = run.status.files?.archive;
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
    files: archive === undefined ? undefined : { archive, tag: backup.metadata.uid },
    rotations,
    adopted: manifestSchema.shape.adopted.parse(adopted),
  };
  const place = { name: jobName(instance), labels: names.labels, readOnly: false };
  const { job, isStaged, rclone, postgres } = await storeJob(run.client, operator, { store, passphrase }, place);
  const upload: JobStep = { ...rclone, name: 'upload', script: 'transfer.sh', args: ['upload'] };
  return runJob(run, operator, {
    ...job,
    steps: [{ ...postgres, name: 'dump', image, script: 'dump.sh' }, ...(isStaged ? [upload] : [])],
    inputs: {
      // Only the second leads to the primary once the instance is being deleted.
      PGHOST: `${database.host},${serviceHost(names, 'db-private')}`,
      PGUSER: 'supabase_admin',
      PGPASSWORD: keys['postgres-password'] ?? '',
      SYSTEM_IDENTIFIER: state.systemIdentifier ?? '',
      CENSUS: String(backup.metadata.labels?.[triggerLabel] === 'upgrade'),
      'keys.json': JSON.stringify(keys),
      'manifest.json': JSON.stringify(manifest),
    },
  });
}

/** The end is on record before the Job goes, since nothing else tells that the work was done. */
async function finish(run: BackupRun, status: Partial<BackupRun['status']>): Promise<Outcome> {
  if (run.status.completionTime === undefined)
    await run.checkpoint('EndBackup', { ...status, completionTime: timestamp(run.now()) });
  await run.prune(kinds.Job, kinds.Secret);
  if (run.status.phase === 'Failed') return stalled('BackupFailed', run.status.errorMessage ?? '');
  const message = `The stored copy was read back and checked. ${whatIsMissing(run.status)}`.trim();
  return done({ reason: 'BackupCompleted', message });
}

const fail = (run: BackupRun, errorMessage: string): Promise<Outcome> => finish(run, { phase: 'Failed', errorMessage });

function withRemedy(cause: string, { claim }: Store): string {
  if (claim === undefined || !cause.includes('No space left')) return cause;
  return `${cause} Raise backup.volume.size, lower backup.retention.count, or delete backups that were made by hand.`;
}

/** A mistake elsewhere in the spec stalls the instance, but its database runs on and can be backed up. */
export function problemForBackup(instance: SupabaseInstance): string | undefined {
  const { projectName, backup, database, storage } = instance.spec;
  const spec = { projectName, backup, database: { volume: database?.volume }, storage: { volume: storage?.volume } };
  return parseSpec(SupabaseInstance, { ...instance, spec }).problem;
}

/** The instance, once it can be backed up. */
async function findSubject(
  backup: SupabaseBackup,
  run: BackupRun,
  operator: OperatorContext,
): Promise<Subject | Outcome> {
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
  const mayRun = run.status.store !== undefined || isClosedFor(backup) || ready?.status === 'True';
  if (state?.systemIdentifier === undefined || !mayRun)
    return wait('DatabaseNotReady', `The database of ${name} is not running.`);
  const layout = layOut(instance.spec, operator.settings, state.restore?.hosts);
  return {
    backup,
    instance,
    layout,
    state,
    store: run.status.store ?? storeFor(instance, layout.backupNamespace, backup),
    files: await findFiles(run, operator, instance),
  };
}

/** A key that is missing holds the backup up, and never lets it go ahead unencrypted. */
async function findPassphrase(
  run: BackupRun,
  operator: OperatorContext,
  { backup, instance, layout }: Subject,
): Promise<string | Outcome | undefined> {
  const keyRef = instance.spec.backup?.encryptionKeySecretRef;
  const isEncrypted = run.status.store ? run.status.encrypted === true : keyRef !== undefined;
  if (!isEncrypted) return undefined;
  if (!keyRef) return fail(run, 'backup.encryptionKeySecretRef was removed during the backup.');
  const passphrase = await passphraseOf(run, operator, layout.names.namespace, keyRef);
  const { keyId } = run.status;
  if (isOutcome(passphrase) || keyId === undefined || keyId === (await keyIdOf(passphrase, backup))) return passphrase;
  return fail(run, 'The encryption key was changed during the backup.');
}

/** A file that the dump names is in the snapshot before it or in the one after, even if it is deleted meanwhile. */
async function snapshot(
  run: BackupRun,
  operator: OperatorContext,
  { backup: { metadata }, files }: Subject,
  when: 'before' | 'after',
): Promise<Outcome | { error?: string }> {
  if (!files) return {};
  const { archive } = files;
  if (!run.status.files) await run.checkpoint('SnapshotFiles', { files: { archive } });
  if (archive !== run.status.files?.archive) return { error: 'The archive was replaced during the backup.' };
  const step = {
    name: `files-${when}-${metadata.uid}`,
    script: 'snapshot-files.sh' as const,
    env: { TAG: metadata.uid },
  };
  const job = await runRestic(run, operator, files, step);
  if (job.type === 'running') return wait('BackupRunning', job.detail, { recheckAfterMs: job.recheckAfterMs });
  return job.type === 'failed' ? { error: job.cause } : {};
}

async function begin(
  run: BackupRun,
  operator: OperatorContext,
  subject: Subject,
  passphrase: string | undefined,
): Promise<Outcome | undefined> {
  const { store } = subject;
  const closed = await openStore(run, operator, subject);
  if (closed) return closed;
  const before = isClosedFor(subject.backup) ? {} : await snapshot(run, operator, subject, 'before');
  if (isOutcome(before)) return before;
  await noteDumpBegun(run.client, store);
  const { instanceUid, projectName } = run.status;
  // Whatever a Job may write must be known to whoever cleans up.
  await run.checkpoint('BeginBackup', {
    phase: 'Pending',
    instanceUid,
    projectName,
    store,
    location: locationOf(store),
    startTime: timestamp(run.now()),
    ...(passphrase !== undefined && { encrypted: true, keyId: await keyIdOf(passphrase, subject.backup) }),
    ...(subject.files && { files: run.status.files ?? { archive: subject.files.archive } }),
  });
  return undefined;
}

export async function takeBackup(backup: SupabaseBackup, run: BackupRun, operator: OperatorContext): Promise<Outcome> {
  if (run.status.completionTime !== undefined) return finish(run, {});
  run.status.phase ??= 'Pending';
  const subject = await findSubject(backup, run, operator);
  if (isOutcome(subject)) return subject;
  const passphrase = await findPassphrase(run, operator, subject);
  if (isOutcome(passphrase)) return passphrase;

  const { instance, store } = subject;
  const turn = { namespace: store.namespace, name: jobName(instance) };
  const hasTurn = run.child(kinds.Secret, turn) !== undefined;
  const busy = wait('AnotherBackupRunning', `Another backup of ${instance.metadata.name} is running.`, soon);
  if (!hasTurn && (await run.client.find(kinds.Secret, turn))) return busy;
  // A Job may be waiting for a volume whose class has been corrected since.
  const obstacle = await (hasTurn
    ? reconcileVolume(run, operator, subject)
    : begin(run, operator, subject, passphrase));
  if (obstacle) return obstacle;

  const job = await dump(run, operator, subject, passphrase).catch((error: unknown) => {
    if (!(error instanceof NotOursError)) throw error;
  });
  if (!job) return busy;
  run.status.phase = 'Running';
  if (job.type === 'running') return wait('BackupRunning', job.detail, { recheckAfterMs: job.recheckAfterMs });
  if (job.type === 'failed') return fail(run, withRemedy(job.cause, store));
  const after = run.status.files ? await snapshot(run, operator, subject, 'after') : {};
  if (isOutcome(after)) return after;
  const files = run.status.files && { ...run.status.files, ...after };
  return finish(run, { phase: 'Completed', files, ...resultSchema.parse(JSON.parse(resultOf(job.result, 'dump'))) });
}
