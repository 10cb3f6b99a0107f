import { kinds, type Outcome } from '@trimtab/reconcile-kit';
import type { RestoreRequest } from '../api/supabase-database.ts';
import { closeReader } from '../archive/reader.ts';
import { reconcileArchive } from '../archive/reconcile-archive.ts';
import { followFilesSchedule } from '../backups/snapshot-files.ts';
import { externalReport } from '../database/external.ts';
import { numberOf } from '../database/observe.ts';
import { applyDatabase, isBeingReplaced, type DatabaseReport } from '../database/own-database.ts';
import { noteState } from '../database/state-record.ts';
import type { InstanceContext } from '../operator/context.ts';
import { pendingRestore } from '../restores/requests.ts';
import { stackKinds, type LiveStack } from '../stack/objects.ts';
import type { Project } from '../stack/project.ts';
import { holdBackUpdate } from '../updates/hold-back.ts';
import { applyStack } from './apply-stack.ts';
import { tendReleased } from './released-database.ts';
import { followRestoreWithFiles, restoreAwaitingFiles } from './restore-files.ts';

export interface AppliedProject {
  live: LiveStack;
  database: DatabaseReport;
  /** The services are held at no pods, until the data under them has been replaced. */
  areServicesStopped: boolean;
  /** What the restore of Storage's files waits for. */
  files: Outcome | undefined;
}

function restoreRequest({ instance, operator }: InstanceContext, { state }: Project): RestoreRequest | undefined {
  if (state.restore?.completed !== false) return pendingRestore(instance, operator);
  const { plan } = state.restore;
  return { id: 'restoreFrom', source: plan ? { type: 'archive', plan } : { type: 'restoreFrom' } };
}

/** During a move, the SupabaseDatabase takes over objects that are still marked as the instance's, the primary last. */
async function prune({ run }: InstanceContext, { state }: Project, isReleased: boolean): Promise<void> {
  const isHandingOver =
    !isReleased &&
    run.children(kinds.StatefulSet).some((workload) => state.memberNumbers.includes(numberOf(workload) ?? -1));
  if (!isHandingOver) await run.prune(...stackKinds.map((kind) => kinds[kind]));
}

/** Applies the services and the database, and removes what is no longer part of the project. */
export async function applyProject(context: InstanceContext, project: Project): Promise<AppliedProject> {
  const { instance, run, operator } = context;
  const { state, components } = project;
  const restore = restoreRequest(context, project);
  // Nothing runs that could write: before the first data is there, and for the last backup.
  const databaseOnly = instance.metadata.deletionTimestamp !== undefined || state.restore?.completed === false;
  const isReplacing = state.engine !== undefined && isBeingReplaced(state, restore);
  const files = isReplacing ? undefined : await followRestoreWithFiles(context, project);
  const areServicesStopped = isReplacing || files !== undefined;
  if (!databaseOnly && !areServicesStopped) await followFilesSchedule(context);
  const services = { ...project, paused: project.paused || areServicesStopped };
  const options = { databaseOnly, needsNewEngine: restore !== undefined || state.update !== undefined };
  const { stack, isReleased, databaseUpdate } = await holdBackUpdate(
    context,
    services,
    operator.render(services, options),
    options,
  );
  await reconcileArchive(context, project, { isReleased });
  if (!restore && restoreAwaitingFiles(context, project) === undefined) await closeReader(context);
  const live = await applyStack(context, project, stack, { isReleased });

  let database: DatabaseReport;
  if (components.database.external) database = externalReport(context, project);
  else if (isReleased) database = await tendReleased(context, project, live, databaseUpdate !== undefined);
  else {
    const moved = { ...state, engine: 'Patroni' } as const;
    await noteState(context, moved);
    run.dropConditions('DatabaseMoved');
    database = await applyDatabase(context, { ...project, state: moved }, { restore, updateRequest: databaseUpdate });
  }
  await prune(context, project, isReleased);
  return { live, database, areServicesStopped, files };
}
