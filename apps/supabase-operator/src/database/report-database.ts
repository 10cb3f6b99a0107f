import { stalled, type Outcome, type Run } from '@trimtab/reconcile-kit';
import type { MemberStatus } from '../api/database-state.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { Health } from '../health/workloads.ts';
import type { Figure } from '../operator/metrics.ts';
import { newestImageSet } from '../stack/image-sets.ts';
import { dataVolume, memberName } from '../stack/member-names.ts';
import type { Project } from '../stack/project.ts';
import { fullestShare } from './member-scripts.ts';
import { roleOf, slotOf } from './members.ts';
import type { Database } from './reconcile-database.ts';

type InstanceRun = Run<SupabaseInstance>;

const longestLagBytes = 64 * 2 ** 20;

export function dataLost(project: Project, { outcome }: Database): Outcome {
  const { primary } = project.state;
  const problem = `PersistentVolumeClaim ${dataVolume(project, primary).claim} is gone, or does not hold this database`;
  const remedy =
    outcome?.reason === 'PromotionRefused'
      ? outcome.message
      : 'Put the volume back, promote a replica with database.promote, or restore a backup into a new instance.';
  return stalled('DataLost', `${problem}. Nothing is initialised, cloned, backed up or pruned. ${remedy}`, {
    recheckAfterMs: 30_000,
  });
}

function stateOf(
  project: Project,
  { state, members }: Database,
  member: number,
  health: Health[],
): MemberStatus['state'] {
  const [role, view] = [roleOf(state, member), members.get(member)];
  if (view?.dataLost) return 'DataLost';
  if (project.paused || role === 'fenced') return 'Stopped';
  if (role === 'restoring') return 'Restoring';
  const seen = health.find((part) => part.member === member)?.state;
  if (seen !== 'ready') return seen === 'failing' ? 'Failing' : 'Starting';
  if (role !== 'replica') return 'Ready';
  if (view?.report?.ahead) return 'Ahead';
  return view?.report?.streaming ? 'Streaming' : 'CatchingUp';
}

function reportReplicas(run: InstanceRun, { names }: Project, { state, members }: Database): void {
  const { lagBytes } = members.get(state.primary)?.report ?? {};
  const replicas = state.memberNumbers.filter((member) => member !== state.primary);
  const those = (holds: (member: number) => unknown): string =>
    replicas
      .filter(holds)
      .map((member) => memberName(names, member))
      .join(', ');
  const ahead = those((member) => members.get(member)?.report?.ahead);
  const behind = those(
    (member) => !members.get(member)?.report?.streaming || (lagBytes?.[slotOf(member)] ?? 0) > longestLagBytes,
  );
  const report = (status: boolean, reason: string, message?: string): void => {
    run.condition({ type: 'ReplicasInSync', status, reason, message });
  };
  const remedy =
    'To keep them, promote it with promote.force. To give them up, delete its PersistentVolumeClaim and its pod.';
  if (replicas.length === 0) run.dropConditions('ReplicasInSync');
  else if (ahead) report(false, 'ReplicaAhead', `${ahead} has rows that the primary lacks. ${remedy}`);
  else if (behind) report(false, 'ReplicaBehind', `Not streaming, or over 64 MiB behind: ${behind}.`);
  else report(true, 'Streaming');
}

function reportRoom(run: InstanceRun, { primaryBytes }: Project, { state, members }: Database): void {
  const { sizeBytes, walBytes } = members.get(state.primary)?.report ?? {};
  if (!sizeBytes) return;
  const full = sizeBytes + (walBytes ?? 0) > fullestShare * primaryBytes && {
    status: false,
    reason: 'VolumeNearlyFull',
    message: 'The databases and their WAL fill over 80% of the volume. Raise database.volume.size.',
  };
  run.condition({ type: 'DatabaseHasRoom', status: true, reason: 'BelowThreshold', ...full });
}

export function reportDatabase(run: InstanceRun, project: Project, database: Database, health: Health[]): void {
  const { state, members, outcome } = database;
  const newer = state.chartVersion !== newestImageSet && {
    reason: 'UpdateAvailable',
    message: `chartVersion ${newestImageSet} is newer.`,
  };
  const pending = outcome?.reason.startsWith('Updat') ? outcome : newer;
  run.condition({
    type: 'UpToDate',
    status: !pending,
    reason: 'NewestVersion',
    ...(pending && { reason: pending.reason, message: pending.message }),
  });
  if (project.components.database.external) return;

  const listed = state.memberNumbers.map((member): MemberStatus => {
    const name = memberName(project.names, member);
    const version =
      members.get(member)?.report?.version ?? run.status.database?.members?.find((old) => old.name === name)?.version;
    return {
      name,
      role: member === state.primary ? 'primary' : 'replica',
      state: stateOf(project, database, member, health),
      version,
    };
  });
  run.status.database = { ...state, ...run.status.database, members: listed };
  reportReplicas(run, project, database);
  reportRoom(run, project, database);
}

export function databaseFigures({ names, primaryBytes }: Project, { state, members }: Database): Figure[] {
  const { sizeBytes, walBytes, lagBytes } = members.get(state.primary)?.report ?? {};
  const lags = state.memberNumbers.flatMap((member): Figure[] => {
    const lag = lagBytes?.[slotOf(member)];
    return typeof lag === 'number'
      ? [['supabase_database_replication_lag_bytes', lag, { member: memberName(names, member) }]]
      : [];
  });
  if (!sizeBytes) return [];
  return [
    ['supabase_database_size_bytes', sizeBytes],
    ['supabase_database_volume_used_bytes', sizeBytes + (walBytes ?? 0)],
    ['supabase_database_volume_capacity_bytes', primaryBytes],
    ...lags,
  ];
}
