import { deferred, findCondition, isFailing, retry, stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { DatabaseState } from '../api/database-state.ts';
import type { Health } from '../api/health.ts';
import { SupabaseDatabase, type DatabaseSpec } from '../api/supabase-database.ts';
import { healthReasons } from '../health/workloads.ts';
import type { InstanceContext } from '../operator/context.ts';
import type { Project } from '../stack/project.ts';
import { databaseSpecOf } from './database-spec.ts';
import { paused } from './facts.ts';
import { isUpgrading } from './plan-replacement.ts';
import { databaseOf } from './state-record.ts';

/** All that an instance needs to know of its database, whichever way that is run. */
export interface DatabaseReport {
  health: Health[];
  /** What a change that is under way waits for, or why it is refused. `deferred`: the database has yet to answer. */
  outcome?: Outcome | undefined;
  notices: string[];
}

/** Whether the services must be stopped, because the data under them is about to be replaced. */
export function isBeingReplaced(state: DatabaseState, restore: DatabaseSpec['restore']): boolean {
  const { lastRestore } = state;
  return (
    isUpgrading(state) || lastRestore?.phase === 'Running' || (restore !== undefined && restore.id !== lastRestore?.id)
  );
}

export const isCurrent = ({ metadata, status }: SupabaseDatabase): boolean =>
  status?.observedGeneration === metadata.generation;

function outcomeOf(database: SupabaseDatabase): Outcome | undefined {
  if (!isCurrent(database) || database.metadata.deletionTimestamp) return deferred();
  const { status, reason = '', message = '' } = findCondition(database, 'Ready') ?? {};
  if (status === 'True' || reason === paused.reason || healthReasons.includes(reason)) return undefined;
  if (findCondition(database, 'Stalled')) return stalled(reason, message);
  return isFailing(database) ? retry(reason, message) : wait(reason, message);
}

/** Asks for the database that the project needs, and says how that is doing. */
export async function applyDatabase(
  context: InstanceContext,
  project: Project,
  requests: Pick<DatabaseSpec, 'restore' | 'updateRequest'>,
): Promise<DatabaseReport> {
  const { instance, run } = context;
  const earlier = databaseOf(context);
  // From an outdated state, a new one would start the wrong member as its primary.
  if (!earlier) await run.checkpoint('CreateDatabase');
  const spec = databaseSpecOf(context, project, { ...requests, seed: earlier?.spec.seed ?? project.state });
  const database = await run.apply(SupabaseDatabase, {
    metadata: { name: instance.metadata.name, labels: project.names.labels },
    spec,
  });
  const { health = [], notices = [] } = database.status ?? {};
  return { health, notices, outcome: outcomeOf(database) };
}

/** For an instance whose objects cannot be rendered. */
export async function pauseDatabase(context: InstanceContext): Promise<void> {
  const database = databaseOf(context);
  if (database?.spec.activity === 'serving')
    await context.run.client.patch(SupabaseDatabase, database.metadata, { spec: { activity: 'paused' } });
}
