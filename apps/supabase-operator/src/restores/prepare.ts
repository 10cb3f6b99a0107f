// All that is checked and secured while the project still runs.
import {
  findCondition,
  isFailing,
  isOutcome,
  isReady,
  stalled,
  wait,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import type { RecoveryPlan, SupabaseArchive } from '../api/supabase-archive.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { SupabaseRestore } from '../api/supabase-restore.ts';
import { currentArchive, freshCatalog, securePresent } from '../archive/archives.ts';
import { planRecovery, refuseTime } from '../archive/plan-recovery.ts';
import { backupName, requestBackup } from '../backups/reconcile-backups.ts';
import { findSource } from '../backups/sources.ts';
import type { OperatorContext } from '../operator/context.ts';
import { namesOf } from '../stack/layout.ts';

export interface RestoreContext {
  restore: SupabaseRestore;
  instance: SupabaseInstance;
  run: Run<SupabaseRestore>;
  operator: OperatorContext;
}

export type Prepared = Pick<NonNullable<SupabaseRestore['status']>, 'backupName' | 'plan' | 'securedIn' | 'undo'>;

const soon = { recheckAfterMs: 3000 };
const waiver = 'To restore with no way back, set spec.force to true.';

const majorOf = (version: string | undefined): number => parseInt(version ?? '');

function runningMajor({ status }: SupabaseInstance): number {
  return majorOf(status?.database?.members?.find(({ role }) => role === 'primary')?.version);
}

const isLost = (instance: SupabaseInstance): boolean => findCondition(instance, 'DatabaseReady')?.reason === 'DataLost';

async function refuseBackup(
  { restore, instance, run, operator }: RestoreContext,
  name: string,
): Promise<Outcome | undefined> {
  const { encryptionKeySecretRef } = restore.spec;
  const source = await findSource(run, operator, instance.spec, { backup: name, encryptionKeySecretRef });
  if (isOutcome(source)) return source.type === 'retry' ? stalled(source.reason, source.message) : source;
  const { projectName, instanceUid, postgresVersion } = operator.backups.get({ name })?.status ?? {};
  // An instance has the keys of an earlier one of its name only if it took up that one's data.
  const isHeir = instance.status?.database?.restore?.hosts !== undefined || instance.spec.adopt?.retainedData === true;
  if (instanceUid !== instance.metadata.uid && !(isHeir && projectName === instance.spec.projectName)) {
    const remedy = 'Restore it into a new instance with database.restoreFrom';
    return stalled(
      'BackupNotUsable',
      `SupabaseBackup ${name} is of another instance, which has other keys. ${remedy}.`,
    );
  }
  if (!(majorOf(postgresVersion) > runningMajor(instance))) return undefined;
  return stalled(
    'BackupNotUsable',
    `SupabaseBackup ${name} is of PostgreSQL ${postgresVersion ?? ''}, which is newer than the project's.`,
  );
}

async function planFor(
  { restore, instance, run, operator }: RestoreContext,
  archive: SupabaseArchive | undefined,
  securedAt: number | undefined,
): Promise<RecoveryPlan | Outcome> {
  const state = findCondition(instance, 'Archiving')?.message ?? '';
  if (!archive || (archive.spec.mode !== 'Archiving' && !archive.status?.windows?.length))
    return stalled('NoArchive', `The project has no archive, so only a SupabaseBackup can be restored. ${state}`);
  const catalog = await freshCatalog(run, operator, archive);
  if ('error' in catalog) return wait('ArchiveNotReadable', `The archive cannot be read. ${catalog.error}`, soon);

  const request = { time: restore.spec.time, askedAt: restore.metadata.creationTimestamp };
  const route = planRecovery(request, { catalog, archive, securedAt }, run.now().getTime());
  if (isOutcome(route)) return route;
  const running = runningMajor(instance);
  if (running && running !== majorOf(route.postgresVersion)) {
    const remedy = 'Make a copy with database.restoreFrom and an image of that version';
    return stalled('OtherMajorVersion', `At that time the project ran PostgreSQL ${route.postgresVersion}. ${remedy}.`);
  }
  return { ...route, secret: namesOf(instance.spec).of('archive'), isCopy: false };
}

/** For a project whose archive does not have the present. */
async function secureInBackup(context: RestoreContext): Promise<Prepared | Outcome> {
  const { restore, instance, run, operator } = context;
  if (isLost(instance) || restore.spec.force) return { securedIn: 'Nothing' };
  const name = backupName(instance, `before-restore-${restore.metadata.uid.slice(0, 8)}`);
  const { phase, errorMessage = '' } = run.read(operator.backups, { name })?.status ?? {};
  if (phase === 'Completed') return { securedIn: 'Backup', undo: { backup: name } };
  if (phase === 'Failed')
    return wait(
      'PresentNotSecured',
      `SupabaseBackup ${name} has failed: ${errorMessage} Delete it to try again. ${waiver}`,
    );
  if (findCondition(instance, 'DatabaseReady')?.status !== 'True' && phase === undefined)
    return wait('PresentNotSecured', `The database is not running, so its present cannot be secured. ${waiver}`, soon);
  await requestBackup(context, name, 'restore');
  return wait('Securing', `The present is being secured in SupabaseBackup ${name}. ${waiver}`);
}

function refuseForNow({ spec, metadata, status }: SupabaseInstance): Outcome | undefined {
  const { restore, upgrade, hasServed } = status?.database ?? {};
  if (spec.paused) return wait('InstancePaused', `SupabaseInstance ${metadata.name} is paused.`);
  const isBusy = !hasServed || restore?.completed === false || (upgrade !== undefined && upgrade.error === undefined);
  return isBusy ? wait('DatabaseNotReady', 'The database is being created or upgraded.') : undefined;
}

async function secure(context: RestoreContext, backup: string | undefined): Promise<Prepared | Outcome> {
  const { restore, instance, run, operator } = context;
  const { time, force = false } = restore.spec;
  if (instance.spec.database?.external)
    return stalled('ExternalDatabase', 'An external database is restored by whoever runs it.');
  const refusal =
    refuseTime(time) ??
    (backup === undefined ? undefined : await refuseBackup(context, backup)) ??
    refuseForNow(instance);
  if (refusal) return refusal;

  const current = currentArchive(instance, operator);
  const archive = current && run.read(operator.archives, current.metadata);
  const now = run.now().getTime();
  const isWorking = archive?.spec.mode === 'Archiving' && !isFailing(archive);
  const isSecured = isWorking && isReady(archive) && (await securePresent(run, operator, instance));
  const plan = time === undefined ? undefined : await planFor(context, archive, isSecured ? now : undefined);
  if (isOutcome(plan)) return plan;
  if (isSecured) return { plan, securedIn: 'Archive', undo: { time: new Date(now).toISOString() } };
  // The archive either gets there or says that it is failing.
  if (isWorking && !force && !isLost(instance))
    return wait(
      'Securing',
      `The present is not in the archive yet. ${findCondition(archive, 'Ready')?.message ?? ''} ${waiver}`,
      soon,
    );
  const secured = await secureInBackup(context);
  return isOutcome(secured) ? secured : { ...secured, plan };
}

/** A team names a backup as it is listed in its own namespace, and so can name no other's. */
function findBackupName({ restore: { metadata, spec }, operator }: RestoreContext): string | Outcome | undefined {
  if (spec.backup === undefined || !spec.projectRef) return spec.backup;
  return (
    operator.teamBackup({ namespace: metadata.namespace, name: spec.backup })?.metadata.name ??
    stalled('BackupNotUsable', `There is no SupabaseProjectBackup ${spec.backup} in this namespace.`)
  );
}

/** `stalled` means that the restore can never be made. */
export async function prepare(context: RestoreContext): Promise<Prepared | Outcome> {
  const backup = findBackupName(context);
  if (isOutcome(backup)) return backup;
  const prepared = await secure(context, backup);
  return isOutcome(prepared) ? prepared : { ...prepared, backupName: backup };
}
