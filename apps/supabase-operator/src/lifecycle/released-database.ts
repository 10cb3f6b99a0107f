// The database of a project that version 0.1.0 made, until it has moved to Patroni.
import { kinds, retry, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { MemberStatus } from '../api/database-state.ts';
import type { Health } from '../api/health.ts';
import { backupName, requestBackup } from '../backups/reconcile-backups.ts';
import { checkImage } from '../database/check-image.ts';
import { databaseSpecOf } from '../database/database-spec.ts';
import { hasData } from '../database/facts.ts';
import { dataLost, replicationConditions } from '../database/member-status.ts';
import { numberOf } from '../database/observe.ts';
import type { DatabaseReport } from '../database/own-database.ts';
import { noteState } from '../database/state-record.ts';
import { withEventCauses } from '../health/event-causes.ts';
import { workloadHealth } from '../health/workloads.ts';
import type { InstanceContext } from '../operator/context.ts';
import { dataVolume, memberName, roleLabel } from '../stack/member-names.ts';
import type { LiveStack, Pod } from '../stack/objects.ts';
import type { Project } from '../stack/project.ts';
import { growClaim } from '../volumes/grow-claims.ts';

/** With which those members refuse a volume that does not hold their database. */
const dataLostExitCode = 90;

function refusedItsData({ status }: Pod): boolean {
  const { started, state, lastState } = status?.containerStatuses?.find(({ name }) => name === 'database') ?? {};
  return !started && (state?.terminated ?? lastState?.terminated)?.exitCode === dataLostExitCode;
}

/** Returns nothing once the project may be stopped for the move. */
async function prepareMove(context: InstanceContext, project: Project, isUp: boolean): Promise<Outcome | undefined> {
  const { instance, operator } = context;
  const spec = databaseSpecOf(context, project, { seed: project.state });
  const unproven = await checkImage(context, spec, project.state.image, 'Moving');
  if (unproven) return unproven;
  const { promote } = spec.postgres;
  const isRescue = promote?.force && promote.member !== project.state.primary && !isUp;
  if (!spec.backupBeforeUpdate || isRescue) return undefined;

  const name = backupName(instance, 'before-move');
  const { phase, errorMessage = '' } = operator.backups.get({ name })?.status ?? {};
  const waiver = 'To move with no backup, set backup.beforeUpdate to false';
  if (phase === 'Completed') return undefined;
  if (phase === 'Failed') {
    const remedy = `Delete SupabaseBackup ${name} to try again. ${waiver}`;
    return retry('UpdateBackupFailed', `The backup before the move to Patroni failed: ${errorMessage} ${remedy}.`);
  }
  if (isUp) await requestBackup(context, name, 'update');
  return wait('Moving', `The move to Patroni waits for SupabaseBackup ${name}. ${waiver}.`);
}

function stateOf({ component, state }: Health, paused: boolean): MemberStatus['state'] {
  if (paused) return 'Stopped';
  if (state !== 'ready') return state === 'failing' ? 'Failing' : 'Starting';
  // Such a replica tells only its log whether it streams.
  return component === 'database' ? 'Ready' : 'Unknown';
}

function reportMembers({ run }: InstanceContext, { names, paused }: Project, health: Health[], isLost: boolean): void {
  const members = health.map((part): MemberStatus => {
    const name = memberName(names, part.member ?? 0);
    const isPrimary = part.component === 'database';
    const { version } = run.status.database?.members?.find((old) => old.name === name) ?? {};
    return {
      name,
      role: isPrimary ? 'primary' : 'replica',
      state: isPrimary && isLost ? 'DataLost' : stateOf(part, paused),
      version,
    };
  });
  run.status.database &&= { ...run.status.database, members };
  run.dropConditions(...replicationConditions);
  const message =
    'The database has not moved to Patroni yet, so it has no automatic failover and no recovery to a time. UpdatePending says how to move it.';
  run.condition({ type: 'DatabaseMoved', status: false, reason: 'NotMoved', message });
}

/** Says how its members are doing, and takes the next step of the move if that is due. */
export async function tendReleased(
  context: InstanceContext,
  project: Project,
  live: LiveStack,
  isDue: boolean,
): Promise<DatabaseReport> {
  const { run, operator } = context;
  const { names, state, adopted, paused, components } = project;
  const ownOf = <T extends Pod | LiveStack['PersistentVolumeClaim'][number]>(
    all: T[],
    member: number | undefined,
  ): T[] => all.filter((object) => numberOf(object) === member);
  const [pods, claims] = [operator.podsOf(names), run.children(kinds.PersistentVolumeClaim)];
  const { assessment: health } = await withEventCauses(run, (causeOf) =>
    live.StatefulSet.map((workload): Health => {
      const member = numberOf(workload);
      const cause = workloadHealth(workload, ownOf(pods, member), ownOf(claims, member), causeOf);
      if (member === state.primary) return { ...cause, component: 'database', member };
      return { ...cause, component: 'replicas', member, message: `${workload.metadata.name}: ${cause.message}` };
    }),
  );
  const { claim } = dataVolume(names, state.primary, { adopted: adopted?.volumes.database });
  const ref = { namespace: names.namespace, name: claim };
  const hasClaim =
    run.child(kinds.PersistentVolumeClaim, ref) ?? (await run.client.find(kinds.PersistentVolumeClaim, ref));
  const isLost = hasData(state) && (!hasClaim || ownOf(pods, state.primary).some(refusedItsData));
  reportMembers(context, project, health, isLost);
  const grown = claims
    .filter((each) => numberOf(each) !== undefined)
    .map((each) => growClaim(run, operator, each, components.database.volume ?? {}));
  const report = { health, notices: (await Promise.all(grown)).flat(), outcome: isLost ? dataLost(claim) : undefined };
  if (paused || context.instance.metadata.deletionTimestamp) return report;

  // The earlier operator was stopped in the middle of a promotion or a restore, which only the move can finish.
  const primary = live.StatefulSet.find((workload) => numberOf(workload) === state.primary);
  const isStranded =
    primary?.spec?.template.metadata?.labels?.[roleLabel] !== 'primary' || state.promoting !== undefined;
  if (!isDue && !isStranded) return report;
  const isUp = health.some((part) => part.component === 'database' && part.state === 'ready');
  const outcome = isLost || isStranded || !hasData(state) ? undefined : await prepareMove(context, project, isUp);
  if (outcome) return { ...report, outcome };
  await noteState(context, { ...state, engine: 'Patroni' });
  run.event({
    type: 'Normal',
    reason: 'MoveStarted',
    message: 'The database is restarted under Patroni, on its own data.',
  });
  return { ...report, outcome: wait('Moving', 'The database is being handed to Patroni.', { recheckAfterMs: 1 }) };
}
