import type { Outcome } from '@trimtab/reconcile-kit';
import type { DatabaseState } from '../api/database-state.ts';
import type { SupabaseBackup } from '../api/supabase-backup.ts';
import type { DatabasePhase, DatabaseSpec, Fallback } from '../api/supabase-database.ts';

/** What was seen of one member. */
export interface MemberView {
  hasClaim: boolean;
  /** It has no pod, and its StatefulSet will make none. */
  isStopped: boolean;
  /** Its StatefulSet asks for a pod. */
  isWanted: boolean;
  /** Its StatefulSet has another pod template than the spec gives it. */
  isOutdated: boolean;
  /** Only a newer operator would give it another template, and nobody has asked for that. */
  awaitsUpdate: boolean;
  /** Its pod is of its StatefulSet's template, and is not ending. */
  isSettled: boolean;
  isReady: boolean;
  isOnCordonedNode: boolean;
  /** What Patroni and the agent say. It is absent once it is too old to be believed. */
  postgres: 'primary' | 'streaming' | 'standby' | undefined;
  systemIdentifier?: string | undefined;
  /** It has WAL that the primary lacks. */
  isAhead: boolean;
  /** It will not start, because its volume is empty or holds another database system. */
  refusesData: boolean;
  /** Its Postgres answers. A replica that has not streamed since its start does so without being ready. */
  answers: boolean;
  isStale?: boolean;
  version?: string | undefined;
  /** Why it is not ready, in its agent's words. */
  problem?: string | undefined;
  position?: bigint | undefined;
}

/** The new data is in its volume, and was verified. */
export interface Filled {
  systemIdentifier: string;
  skipped?: string[] | undefined;
}

/** All that a plan follows from. */
export interface Facts {
  spec: DatabaseSpec;
  now: Date;
  members: ReadonlyMap<number, MemberView>;
  /** The member that holds Patroni's lock, unless that has expired. */
  leader: number | undefined;
  /** The replicas that commits wait for. */
  synchronous: number[];
  /** The database system that Patroni has on record. With none, it lets any member take the lock. */
  patroniKnows: string | undefined;
  backupNamed: (name: string) => SupabaseBackup | undefined;
  /** The name for the backup of an update or an upgrade that starts now. */
  nextBackupName: string;
  /** Why a major upgrade's image is not yet known to start. */
  imageProblem?: Outcome | undefined;
  /** While `Filling`: a container of the source's Job has been started. */
  hasFillBegun?: boolean;
  /** While `Filling`: how far the source has come. `stalled` means that it has failed for good. */
  fill?: Filled | Outcome | undefined;
}

/** What is on record in status. */
export interface Progress {
  phase: DatabasePhase;
  state: DatabaseState;
  mode: 'serving' | 'private' | undefined;
  fallback?: Fallback | undefined;
}

/** The progress to record, and what to do once that is done. */
export interface Plan extends Progress {
  /** The running members that get a new pod now. */
  replaces?: number[];
  /** Patroni must forget its lock and its history before this plan is recorded. */
  resetsPatroni?: boolean;
  /** What the database waits for, or is refused. */
  outcome?: Outcome | undefined;
}

/** A project is down while its data is replaced, so a step of that which has not begun in this time has failed. */
export const longestStartMs = 15 * 60_000;

export const paused: Outcome = { type: 'suspended', reason: 'Paused', message: 'All members are stopped.' };

export const replicasOf = ({ memberNumbers, primary }: DatabaseState): number[] =>
  memberNumbers.filter((member) => member !== primary);

export const hasData = ({ hasServed, systemIdentifier }: DatabaseState): boolean =>
  hasServed === true || systemIdentifier !== undefined;

/** Whether the member holds the lock, and runs this database's data as its primary. */
export function leads(member: number, state: DatabaseState, { members, leader }: Facts): boolean {
  const { postgres, systemIdentifier } = members.get(member) ?? {};
  const isOurs = systemIdentifier !== undefined && systemIdentifier === (state.systemIdentifier ?? systemIdentifier);
  return leader === member && postgres === 'primary' && isOurs;
}

export const primaryServes = (state: DatabaseState, facts: Facts): boolean =>
  leads(state.primary, state, facts) && facts.members.get(state.primary)?.isReady === true;

export function streams(member: number, { members }: Facts): boolean {
  const view = members.get(member);
  return view?.postgres === 'streaming' && view.isReady && !view.isAhead;
}

export function hasLostData(state: DatabaseState, facts: Facts): boolean {
  const view = facts.members.get(state.primary);
  if (!hasData(state) || !view || leads(state.primary, state, facts)) return false;
  const isForeign =
    (view.systemIdentifier ?? state.systemIdentifier) !== (state.systemIdentifier ?? view.systemIdentifier);
  return !view.hasClaim || view.refusesData || isForeign;
}

export const isSlowToStart = (phase: DatabasePhase, { now }: Facts): boolean =>
  phase.name === 'Starting' && now.getTime() - Date.parse(phase.since) > 60_000;
