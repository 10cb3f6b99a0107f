import type { DatabaseState } from '../../src/api/database-state.ts';
import type { DatabasePhase, DatabaseSpec } from '../../src/api/supabase-database.ts';
import { actionFor } from '../../src/database/desired-members.ts';
import type { Facts, MemberView, Progress } from '../../src/database/facts.ts';
import { planDatabase } from '../../src/database/plan.ts';

const now = new Date('2027-01-05T09:30:00Z');
export const ago = (seconds: number) => new Date(now.getTime() - seconds * 1000).toISOString();
export const versions = { chartVersion: '2026.09.0', image: 'supabase/postgres:17.6.1' };

export const stopped: MemberView = {
  ...{ hasClaim: true, isStopped: true, isWanted: false, isOutdated: false, awaitsUpdate: false, isSettled: false },
  ...{
    isReady: false,
    isOnCordonedNode: false,
    postgres: undefined,
    answers: false,
    isAhead: false,
    refusesData: false,
  },
};
export const broken: MemberView = { ...stopped, isStopped: false, isWanted: true, isSettled: true };
export const standby: MemberView = {
  ...broken,
  isReady: true,
  postgres: 'standby',
  answers: true,
  systemIdentifier: '7',
  position: 5n,
};
export const streaming: MemberView = { ...standby, postgres: 'streaming' };
export const primary: MemberView = { ...standby, postgres: 'primary' };
/** It has restarted while there was no primary. */
export const unjoined: MemberView = { ...broken, answers: true };
export const ahead: MemberView = { ...broken, isAhead: true };
export const emptied: MemberView = { ...broken, refusesData: true };
export const outdated = (view: MemberView): MemberView => ({ ...view, isOutdated: true });

export interface Situation extends Partial<
  Pick<Facts, 'leader' | 'patroniKnows' | 'fill' | 'hasFillBegun' | 'imageProblem' | 'synchronous'>
> {
  /** By number. */
  members: MemberView[];
  phase?: DatabasePhase;
  mode?: Progress['mode'];
  fallback?: Progress['fallback'];
  state?: Partial<DatabaseState>;
  spec?: Partial<DatabaseSpec>;
  postgres?: DatabaseSpec['postgres'];
  /** The phase of whichever backup is asked for. */
  backup?: string;
}

/** Plans for a database that runs as its spec says, with member 0 as its primary, but for what the situation gives. */
export function plan({
  members,
  phase = { name: 'Running' },
  state,
  spec,
  postgres,
  backup,
  fallback,
  ...rest
}: Situation) {
  const known = { ...versions, primary: 0, memberNumbers: [...members.keys()], systemIdentifier: '7', hasServed: true };
  const leader = members.findIndex((view) => view.postgres === 'primary');
  const facts = {
    spec: {
      ...{ ...versions, projectName: 'shop', namespace: 'supa-shop', activity: 'serving', backupBeforeUpdate: true },
      postgres: { replicas: members.length, ...postgres },
      ...spec,
    },
    now,
    members: new Map(members.entries()),
    leader: leader < 0 ? undefined : leader,
    synchronous: [...members.keys()].filter((member) => members[member]!.postgres === 'streaming'),
    patroniKnows: '7',
    backupNamed: () =>
      backup && {
        metadata: { creationTimestamp: ago(backup === 'Pending' ? 901 : 5) },
        status: { phase: backup, errorMessage: 'No space.' },
      },
    nextBackupName: 'next',
    ...rest,
  } as Facts;
  const result = planDatabase(
    { phase, fallback, state: { ...known, ...state }, mode: 'mode' in rest ? rest.mode : 'serving' },
    facts,
  );
  const actions = [...members.keys()].map((member) => actionFor(member, result, facts)).join(' ');
  return { ...result, facts, name: result.phase.name, reason: result.outcome?.reason, actions };
}
