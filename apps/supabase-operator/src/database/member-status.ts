import { stalled, wait, type Finding, type Outcome } from '@trimtab/reconcile-kit';
import type { MemberStatus } from '../api/database-state.ts';
import type { Health } from '../api/health.ts';
import { fullestShare } from '../members/figures.ts';
import { memberName, memberNames } from '../stack/member-names.ts';
import { actionFor, filledMember, volumeOf } from './desired-members.ts';
import { hasLostData, primaryServes, replicasOf, streams, type Facts, type Plan } from './facts.ts';

const longestLagBytes = 64 * 2 ** 20;

/** The figures that conditions follow from. They always move, so status never holds them. */
export interface PrimaryFigures {
  usedBytes: number;
  capacityBytes: number;
  lagBytesOf: (member: number) => number | undefined;
}

export function dataLost(claim: string, remedy?: string): Outcome {
  const problem = `PersistentVolumeClaim ${claim} is gone, or does not hold this database`;
  const choices = 'Put the volume back, promote a replica with database.promote, or restore a backup.';
  return stalled('DataLost', `${problem}. Nothing is initialised, cloned, backed up or pruned. ${remedy ?? choices}`, {
    recheckAfterMs: 30_000,
  });
}

/** What it means that the primary's data is gone, unless something is being done about that. */
export function lossOutcome(plan: Plan, facts: Facts): Outcome | undefined {
  const { phase, state, outcome } = plan;
  const isBeingMended =
    phase.name === 'Filling' ||
    phase.name === 'SwitchingOver' ||
    (phase.name === 'Stopping' && phase.cause !== 'pause');
  if (isBeingMended || !hasLostData(state, facts)) return undefined;
  const { claim } = volumeOf(facts.spec, state, state.primary);
  if (outcome?.reason === 'PromotionRefused') return dataLost(claim, outcome.message);
  const mayTakeOver = (member: number): boolean =>
    facts.members.get(member)?.answers === true && !facts.members.get(member)?.isAhead;
  if (!replicasOf(state).some(mayTakeOver)) return dataLost(claim);
  const choice = 'If none does, none has every acknowledged row: choose one with database.promote';
  return wait(
    'NoPrimary',
    `PersistentVolumeClaim ${claim} is gone or empty, and a replica is to take over. ${choice}.`,
    { recheckAfterMs: 2000 },
  );
}

function stateOf(member: number, plan: Plan, facts: Facts, health: Health[]): MemberStatus['state'] {
  const { phase, state } = plan;
  const view = facts.members.get(member);
  if (phase.name === 'Filling')
    return member === filledMember && facts.spec.activity !== 'paused' ? 'Restoring' : 'Stopped';
  if (member === state.primary && hasLostData(state, facts)) return 'DataLost';
  if (actionFor(member, plan, facts) === 'stop') return 'Stopped';
  if (view?.isAhead && member !== state.primary) return 'Ahead';
  const seen = health.find((part) => part.member === member)?.state;
  if (seen === 'failing' || view?.refusesData) return 'Failing';
  if (seen !== 'ready') return view?.isStale ? 'Unknown' : 'Starting';
  if (member === state.primary) return 'Ready';
  return primaryServes(state, facts) && streams(member, facts) ? 'Streaming' : 'CatchingUp';
}

export function memberStatuses(
  plan: Plan,
  facts: Facts,
  health: Health[],
  earlier: MemberStatus[] = [],
): MemberStatus[] {
  return plan.state.memberNumbers.map((member) => {
    const name = memberName(memberNames(facts.spec), member);
    return {
      name,
      role: member === plan.state.primary ? 'primary' : 'replica',
      state: stateOf(member, plan, facts, health),
      version: facts.members.get(member)?.version ?? earlier.find((old) => old.name === name)?.version,
    };
  });
}

function listed({ spec }: Facts, members: number[]): string {
  return members.map((member) => memberName(memberNames(spec), member)).join(', ');
}

function replicasInSync({ state }: Plan, facts: Facts, figures: PrimaryFigures | undefined): Finding {
  const type = 'ReplicasInSync';
  const ahead = replicasOf(state).filter((member) => facts.members.get(member)?.isAhead);
  const behind = replicasOf(state).filter(
    (member) =>
      !primaryServes(state, facts) || !streams(member, facts) || (figures?.lagBytesOf(member) ?? 0) > longestLagBytes,
  );
  const remedy =
    'To keep them, promote it with promote.force. To give them up, delete its PersistentVolumeClaim and its pod.';
  if (ahead.length > 0)
    return {
      type,
      status: false,
      reason: 'ReplicaAhead',
      message: `${listed(facts, ahead)} has rows that the primary lacks. ${remedy}`,
    };
  if (behind.length === 0) return { type, status: true, reason: 'Streaming' };
  return {
    type,
    status: false,
    reason: 'ReplicaBehind',
    message: `Not streaming, or over 64 MiB behind: ${listed(facts, behind)}.`,
  };
}

function writesProtected({ state }: Plan, facts: Facts): Finding {
  const type = 'WritesProtected';
  const risk = 'Rows that are acknowledged now could be lost with the primary';
  if (replicasOf(state).length === 0)
    return { type, status: false, reason: 'NoReplica', message: `${risk}'s volume. Raise database.replicas.` };
  if (facts.spec.postgres.synchronous === false)
    return { type, status: false, reason: 'Asynchronous', message: `${risk}, since database.synchronous is false.` };
  if (primaryServes(state, facts) && facts.synchronous.some((member) => streams(member, facts)))
    return { type, status: true, reason: 'Synchronous' };
  return { type, status: false, reason: 'NoSynchronousReplica', message: `${risk}, since no replica is in sync.` };
}

function hasRoom({ usedBytes, capacityBytes }: PrimaryFigures): Finding {
  const type = 'DatabaseHasRoom';
  if (usedBytes <= fullestShare * capacityBytes) return { type, status: true, reason: 'BelowThreshold' };
  const message = 'The databases and their WAL fill over 80% of the volume. Raise database.volume.size.';
  return { type, status: false, reason: 'VolumeNearlyFull', message };
}

export const replicationConditions = ['ReplicasInSync', 'WritesProtected', 'DatabaseHasRoom'];

export function replicationFindings(plan: Plan, facts: Facts, figures: PrimaryFigures | undefined): Finding[] {
  return [
    ...(replicasOf(plan.state).length > 0 ? [replicasInSync(plan, facts, figures)] : []),
    writesProtected(plan, facts),
    ...(figures ? [hasRoom(figures)] : []),
  ];
}
