// A team cannot read its instance, so the project's status repeats all of it that the team needs.
import { done, findCondition, mergeOutcomes, stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import { projectBackupName } from '../api/project-labels.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { ProjectStatus, SupabaseProject } from '../api/supabase-project.ts';
import { inTeamsTerms } from '../operator/teams-terms.ts';
import type { ProjectContext } from './context.ts';

/** The kit derives these from the project's own outcome. */
const ownConditions = ['Ready', 'Reconciling', 'Stalled'];

function ignoredFields({ spec }: SupabaseProject, { spec: live, status }: SupabaseInstance): string[] {
  const { instance, backup } = live.database?.restoreFrom ?? {};
  const given = {
    cloneFrom: spec.cloneFrom && !instance,
    'database.restoreFrom': spec.database?.restoreFrom && !backup,
  };
  return Object.entries(given).flatMap(([field, isIgnored]) =>
    isIgnored && status?.database ? `${field} has no effect: it never writes over existing data` : [],
  );
}

function mirrorConditions(
  { project, run, operator }: ProjectContext,
  instance: SupabaseInstance,
  known: string[],
): void {
  const shown = (instance.status?.conditions ?? []).filter(
    ({ type }) => ![...ownConditions, 'FieldsIgnored'].includes(type),
  );
  const notices = [
    findCondition(instance, 'FieldsIgnored')?.message ?? [],
    ...ignoredFields(project, instance),
    known,
  ].flat();
  if (notices.length > 0)
    shown.push({ type: 'FieldsIgnored', status: 'True', reason: 'NoEffect', message: notices.join('; ') });
  const isGone = (type: string): boolean => !ownConditions.includes(type) && !shown.some((one) => one.type === type);
  run.dropConditions(...(run.status.conditions ?? []).map(({ type }) => type).filter(isGone));
  for (const { type, status, reason = '', message = '' } of shown) {
    const holds = status === 'Unknown' ? status : status === 'True';
    run.condition({ type, status: holds, reason, message: inTeamsTerms(message, instance, operator) });
  }
}

export function mirrorStatus(context: ProjectContext, instance: SupabaseInstance, notices: string[] = []): void {
  const { run, operator } = context;
  const {
    phase = 'Pending',
    namespace,
    apiUrl,
    studioUrl,
    rotations,
    database,
    backup,
    migrations,
  } = instance.status ?? {};
  const lastBackup = operator.backups.get({ name: backup?.lastCompleted ?? '' });
  const finalBackup = instance.spec.backup?.finalBackup;
  const { observed, functionSecrets, ...shown } = migrations ?? { seed: 'None' };
  Object.assign(run.status, {
    ...{ instanceName: instance.metadata.name, phase, namespace, apiUrl, studioUrl, rotations },
    database: database && {
      phase: database.phase,
      recoverableFrom: database.recoverableFrom,
      volumeSize: instance.spec.database?.volume?.size?.toString(),
      members: database.members,
      promotion: database.promotion,
    },
    backup:
      lastBackup || finalBackup !== undefined
        ? { lastCompleted: lastBackup && projectBackupName(lastBackup), finalBackup }
        : undefined,
    migrations: migrations && shown,
  } satisfies ProjectStatus);
  mirrorConditions(context, instance, notices);
}

/** An app that waits for its project must not start on an older schema than it was written for. */
function outcomeOfMigrations(instance: SupabaseInstance): Outcome | undefined {
  const { status, reason = '', message = '' } = findCondition(instance, 'Migrated') ?? {};
  if (status !== 'False' || reason === 'HeldAfterRestore') return undefined;
  return (reason === instance.status?.migrations?.reason ? stalled : wait)(reason, message);
}

/** The instance tries again by itself, so its failure is only a wait here. */
export function outcomeOf({ operator }: ProjectContext, instance: SupabaseInstance): Outcome {
  const { metadata, status } = instance;
  const ready = findCondition(instance, 'Ready');
  if (!ready || status?.observedGeneration !== metadata.generation)
    return wait('Progressing', 'The change is being applied.');
  const [reason, message] = [ready.reason ?? '', inTeamsTerms(ready.message ?? '', instance, operator)];
  if (ready.status === 'True') return mergeOutcomes(outcomeOfMigrations(instance), done({ reason, message }));
  if (reason === 'Paused') return { type: 'suspended', reason, message };
  return (findCondition(instance, 'Stalled') ? stalled : wait)(reason, message);
}

export function summarize(status: ProjectStatus, outcome: Outcome, { metadata }: SupabaseProject): void {
  const hasNone =
    status.instanceName === undefined || outcome.reason === 'InstanceGone' || outcome.reason === 'InstanceNotOurs';
  if (metadata.deletionTimestamp) status.phase = 'Deleting';
  else if (hasNone) status.phase = outcome.type === 'stalled' ? 'Failed' : 'Pending';
}
