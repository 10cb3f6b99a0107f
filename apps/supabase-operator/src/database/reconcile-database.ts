import { hash } from 'node:crypto';
import { kinds, sameJson, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { databaseStateSchema, type DatabaseState } from '../api/database-state.ts';
import { bytesOf } from '../api/fields.ts';
import type { Adopted } from '../api/instance-record.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { backupName } from '../backups/reconcile-backups.ts';
import type { OpenedBackup } from '../backups/restore.ts';
import type { OperatorContext } from '../operator/context.ts';
import { mayTakeData } from '../operator/ownership.ts';
import { imageSet } from '../stack/image-sets.ts';
import type { Layout, Names } from '../stack/layout.ts';
import { dataVolume, memberLabel, volumeSize } from '../stack/member-names.ts';
import { metadata } from '../stack/network.ts';
import type { PersistentVolumeClaim } from '../stack/objects.ts';
import { eventFor } from './events.ts';
import { reportExternalLimits } from './external-limits.ts';
import { observeMembers, type MemberViews } from './observe.ts';
import { firstState, noteFirstStart, planDatabase } from './plan.ts';

type InstanceRun = Run<SupabaseInstance>;

const copyOf = (names: Names): ReturnType<typeof metadata> => metadata(names, names.of('database-state'));

/**
 * The state is in status, where each write is guarded. A copy lies with the data, for when the instance is made again:
 * after `Retain`, or by a tool that restores objects without their status.
 */
export async function recallState(
  { spec, status }: SupabaseInstance,
  names: Names,
  run: InstanceRun,
): Promise<DatabaseState | undefined> {
  if (status?.database) return databaseStateSchema.parse(status.database);
  const copy =
    run.child(kinds.ConfigMap, copyOf(names)) ??
    (spec.adopt && (await run.client.find(kinds.ConfigMap, copyOf(names))));
  return copy && databaseStateSchema.parse(JSON.parse(copy.data?.state ?? ''));
}

export interface Database {
  state: DatabaseState;
  members: MemberViews;
  primaryBytes: number;
  /** The primary's claim, once it has held data and is ours. */
  filledClaim: PersistentVolumeClaim | undefined;
  /** What a change that is under way waits for, or why it is refused. */
  outcome: Outcome | undefined;
}

interface DatabaseContext {
  instance: SupabaseInstance;
  layout: Layout;
  run: InstanceRun;
  operator: OperatorContext;
}

/** Takes the database's next step, and has it on record before any object follows from it. */
export async function reconcileDatabase(
  { instance, layout, run, operator }: DatabaseContext,
  known: { state: DatabaseState | undefined; backup: OpenedBackup | undefined; adopted: Adopted | undefined },
): Promise<Database> {
  const {
    spec,
    status,
    metadata: { generation = 0, deletionTimestamp },
  } = instance;
  const {
    names,
    components: { database },
  } = layout;
  const chartVersion = spec.chartVersion || ((known.state ?? known.backup)?.chartVersion ?? layout.defaultImageSet);
  const { database: imageOfSet } = imageSet(chartVersion);
  // Data files suit only the Postgres that wrote them, so no default image applies to adopted ones.
  const wanted = {
    chartVersion,
    image: spec.database?.image ?? known.adopted?.postgresImage ?? database.image ?? imageOfSet,
  };
  const before = {
    ...(known.state ?? { ...firstState(wanted), restore: known.backup?.restore }),
    // An instance that is being deleted only has to serve its last backup.
    ...(deletionTimestamp ? { closing: true, promoting: undefined } : { closing: undefined }),
  };
  const hasRun = status?.firstRunningTime !== undefined;

  const primaryClaim = { namespace: names.namespace, name: dataVolume({ names, ...known }, before.primary).claim };
  const hadData = !database.external && (hasRun || before.hasServed === true || before.systemIdentifier !== undefined);
  const ownClaim = run.child(kinds.PersistentVolumeClaim, primaryClaim);
  const claim = ownClaim ?? (hadData ? await run.client.find(kinds.PersistentVolumeClaim, primaryClaim) : undefined);
  const primaryBytes = bytesOf(claim?.status?.capacity?.storage ?? volumeSize(layout));
  const members = database.external
    ? new Map()
    : await observeMembers(run, before, { pods: operator.podsOf(names), isClaimLost: hadData && !claim });
  if (database.external) reportExternalLimits(run, operator, layout.components);
  // The operator's own defaults can start an update, with no new generation.
  const occasion = `before-update-${generation}-${hash('sha256', JSON.stringify(wanted)).slice(0, 4)}`;
  const { state, outcome } = deletionTimestamp
    ? { state: noteFirstStart(before, members), outcome: undefined }
    : planDatabase(before, {
        wanted,
        database,
        members,
        hasRun,
        isBackupWaived: spec.backup?.beforeUpdate === false,
        updateBackupName: backupName(instance, occasion),
        backupNamed: (name) => operator.backups.get({ name }),
      });

  const stored = databaseStateSchema.parse(state);
  run.status.database = { ...stored, members: run.status.database?.members };
  run.status.chartVersion = state.chartVersion;
  if (known.state ? !sameJson(stored, known.state) : known.backup) {
    await run.saveStatus();
    const event = eventFor(names, known.state, stored);
    if (event) run.event(event);
  } else if (state.memberNumbers.length > 1) {
    // From an outdated state, the wrong member would be made the primary.
    await run.confirmCurrent();
  }
  const copy = { metadata: copyOf(names), data: { state: JSON.stringify(stored) } };
  await run.apply(kinds.ConfigMap, copy, { retain: true, adopt: mayTakeData(instance, names) });
  const filledClaim = hadData && state.primary === before.primary ? ownClaim : undefined;
  return { state, members, primaryBytes, filledClaim, outcome };
}

/** Whether the primary was just seen to serve the data that it should. */
export function isIntact({ state, members }: Database): boolean {
  return members.get(state.primary)?.report?.systemIdentifier === (state.systemIdentifier ?? '');
}

/** The claims of replicas that were scaled away. They go only while the primary is seen to hold the data. */
export async function removeSpareClaims(run: InstanceRun, database: Database): Promise<void> {
  if (!isIntact(database)) return;
  const spare = run.children(kinds.PersistentVolumeClaim).filter(({ metadata: { labels, deletionTimestamp } }) => {
    const member = labels?.[memberLabel];
    return member !== undefined && !deletionTimestamp && !database.state.memberNumbers.includes(Number(member));
  });
  if (spare.length > 0) await run.confirmCurrent();
  await Promise.all(spare.map((claim) => run.remove(kinds.PersistentVolumeClaim, claim.metadata)));
}
