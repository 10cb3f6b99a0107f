import { retry, stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { Components } from '../api/components.ts';
import type { DatabaseState, Versions } from '../api/database-state.ts';
import type { SupabaseBackup } from '../api/supabase-backup.ts';
import type { MemberView, MemberViews } from './observe.ts';
import { sameVersions, updateRefusal } from './versions.ts';

export interface DatabaseFacts {
  wanted: Versions;
  database: Pick<Components['database'], 'replicas' | 'promote' | 'external'>;
  /** Whether the services may have migrated their tables. */
  hasRun: boolean;
  members: MemberViews;
  /** `backup.beforeUpdate` is false. */
  isBackupWaived: boolean;
  /** The name for the backup of an update that starts now. */
  updateBackupName: string;
  backupNamed: (name: string) => SupabaseBackup | undefined;
}

/** The next state, and what the instance waits for or is refused, if anything. */
export interface Step {
  state: DatabaseState;
  outcome?: Outcome;
}

/** How long a replica may take to get the last of the WAL, before the old primary is started again. */
const catchUpMs = 20_000;
const soon = { recheckAfterMs: 1000 };

export function firstState(versions: Versions): DatabaseState {
  return { ...versions, primary: 0, memberNumbers: [0] };
}

const serves = (view: MemberView | undefined): boolean =>
  view?.ready === true && view.report?.systemIdentifier !== undefined;
const streams = (view: MemberView | undefined): boolean => serves(view) && view?.report?.streaming === true;

function position(view: MemberView | undefined): bigint | undefined {
  const [, high, low = ''] = /^([\dA-F]+)\/([\dA-F]+)$/.exec(view?.report?.position ?? '') ?? [];
  return high === undefined ? undefined : BigInt(`0x${high}${low.padStart(8, '0')}`);
}

/** The old primary is stopped, and the candidate has all that it wrote, or that can never be had. */
function finishPromotion(state: DatabaseState, candidate: number, { members, database }: DatabaseFacts): Step {
  const [old, next] = [members.get(state.primary), members.get(candidate)];
  const calledOff = { ...state, promoting: undefined };
  if (database.promote?.member !== candidate) return { state: calledOff };
  const [written, received] = [position(old), position(next)];
  const hasAll =
    old?.report?.ended === 'clean' && written !== undefined && received !== undefined && received > written;
  if (old?.isCurrent && serves(next) && (hasAll || old.dataLost || database.promote.force))
    return { state: { ...calledOff, primary: candidate } };
  const inVain = old?.report?.ended === 'unclean' || (old?.readyForMs ?? 0) > catchUpMs;
  if (inVain && !database.promote.force && !old?.dataLost) return { state: calledOff };
  return {
    state,
    outcome: wait('Promoting', `The primary is being stopped, so that member ${candidate} can take over.`, soon),
  };
}

function promote(state: DatabaseState, facts: DatabaseFacts): Step | undefined {
  if (state.promoting !== undefined) return finishPromotion(state, state.promoting, facts);
  const { member = state.primary, force = false } = facts.database.promote ?? {};
  if (member === state.primary) return undefined;
  if (!state.memberNumbers.includes(member)) {
    return {
      state,
      outcome: retry(
        'PromotionRefused',
        `database.promote names member ${member}. There are: ${state.memberNumbers.join(', ')}.`,
      ),
    };
  }
  const [old, next] = [facts.members.get(state.primary), facts.members.get(member)];
  const further = state.memberNumbers.find(
    (other) => other !== state.primary && (position(facts.members.get(other)) ?? 0n) > (position(next) ?? 0n),
  );
  if (old?.dataLost && !force && serves(next) && further !== undefined) {
    const message = `Member ${further} has rows that member ${member} lacks. Promote that one, or give them up with promote.force.`;
    return { state, outcome: retry('PromotionRefused', message) };
  }
  if ((serves(old) && streams(next)) || (serves(next) && (force || old?.dataLost)))
    return { state: { ...state, promoting: member } };
  const message = `Member ${member} is promoted once it streams from the primary. With promote.force it need only be running.`;
  return { state, outcome: wait('Promoting', message, { recheckAfterMs: 3000 }) };
}

function scale(state: DatabaseState, { members, database }: DatabaseFacts): DatabaseState {
  // While the primary is in doubt, a replica may hold the only copy, and there is nothing to clone.
  if (!serves(members.get(state.primary)) || state.promoting !== undefined) return state;
  const { replicas: count = 1, promote: { member: asked = state.primary } = {} } = database;
  const first = state.memberNumbers.includes(asked) ? [state.primary, asked] : [state.primary];
  const byMerit = new Set([...first, ...state.memberNumbers, ...Array(count).keys()]);
  // One that runs and does not stream may have rows that the primary lacks.
  const inDoubt = state.memberNumbers.filter((member) => members.get(member)?.ready && !streams(members.get(member)));
  const wanted = [...byMerit].slice(0, Math.max(count, new Set(first).size));
  const memberNumbers = [...new Set([...wanted, ...inDoubt])].sort();
  const removed = [...(state.removedNumbers ?? []), ...state.memberNumbers].filter(
    (member) => !memberNumbers.includes(member),
  );
  return { ...state, memberNumbers, removedNumbers: removed.length > 0 ? removed : undefined };
}

/** After the backup, one member at a time gets the image, the primary last, and only while all before it are healthy. */
function roll(
  state: DatabaseState,
  update: NonNullable<DatabaseState['update']>,
  { members, backupNamed, isBackupWaived }: DatabaseFacts,
): Step {
  const { phase, errorMessage = '' } = backupNamed(update.backup)?.status ?? {};
  const needsBackup = update.members.length === 0 && !isBackupWaived;
  const waiver = 'To update with no backup, set backup.beforeUpdate to false';
  if (needsBackup && phase === 'Failed') {
    const remedy = `Delete SupabaseBackup ${update.backup} to try again. ${waiver}`;
    return {
      state,
      outcome: retry('UpdateBackupFailed', `The backup before the update failed: ${errorMessage} ${remedy}.`),
    };
  }
  if (needsBackup && phase !== 'Completed') {
    return { state, outcome: wait('Updating', `The update waits for SupabaseBackup ${update.backup}. ${waiver}.`) };
  }
  const order = [...state.memberNumbers.filter((member) => member !== state.primary), state.primary];
  const unhealthy = order.find((member) => !(member === state.primary ? serves : streams)(members.get(member)));
  const next = order.find((member) => !update.members.includes(member));
  // A primary that cannot run on its image would never become healthy.
  const isRepair = isBackupWaived && update.members.length === 0 && !members.get(state.primary)?.ready;
  if (state.image === update.image || isRepair || (next === undefined && serves(members.get(state.primary)))) {
    return { state: { ...state, chartVersion: update.chartVersion, image: update.image, update: undefined } };
  }
  const moved =
    unhealthy === undefined && next !== undefined ? { ...update, members: [...update.members, next] } : update;
  const message = `The update to ${update.image} waits for member ${unhealthy ?? next ?? state.primary} to be healthy.`;
  return { state: { ...state, update: moved }, outcome: wait('Updating', message, { recheckAfterMs: 2000 }) };
}

function update(state: DatabaseState, facts: DatabaseFacts): Step {
  const { wanted, database, hasRun } = facts;
  // Going back before an update has ended is no downgrade: it is how a bad image is undone.
  if (sameVersions(state, wanted)) return { state: { ...state, update: undefined } };
  const hasData = database.external ? hasRun : state.hasServed === true || state.systemIdentifier !== undefined;
  const refusal = hasData
    ? updateRefusal(database.external ? { ...state, image: wanted.image } : state, wanted)
    : undefined;
  if (refusal) return { state, outcome: stalled('UpdateRefused', refusal) };
  if (!hasData || database.external) return { state: { ...state, ...wanted } };
  if (state.update && sameVersions(state.update, wanted)) return roll(state, state.update, facts);
  const begun = { ...wanted, backup: facts.updateBackupName, members: [] };
  return roll({ ...state, update: begun }, begun, facts);
}

/** What is learnt from the primary's first start is never replaced. */
export function noteFirstStart(state: DatabaseState, members: MemberViews): DatabaseState {
  if (state.restore?.completed === false) return state;
  const primary = members.get(state.primary);
  return {
    ...state,
    systemIdentifier: state.systemIdentifier ?? primary?.report?.systemIdentifier,
    hasServed: primary?.ready ? true : state.hasServed,
  };
}

/** Decides the database's next step from what its members were seen to do. Where it saw nothing, it changes nothing. */
export function planDatabase(before: DatabaseState, facts: DatabaseFacts): Step {
  if (before.restore?.completed === false) return { state: before };
  const scaled = scale(noteFirstStart(before, facts.members), facts);
  if (scaled.hasServed && scaled.systemIdentifier === undefined) {
    const message =
      "The primary's log cannot be read, and until it can nothing is backed up. The operator needs pods/log.";
    return { state: scaled, outcome: wait('NoReport', message, { recheckAfterMs: 3000 }) };
  }
  const promotion = facts.database.external ? undefined : promote(scaled, facts);
  if (promotion === undefined) return update(scaled, facts);
  // The members were seen in their old roles, so nothing more may be concluded from that.
  return { outcome: wait('Promoting', 'The members are changing their roles.', soon), ...promotion };
}
