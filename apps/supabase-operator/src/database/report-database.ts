import { kinds, type Outcome } from '@trimtab/reconcile-kit';
import { withEventCauses } from '../health/event-causes.ts';
import { outcomeOfHealth } from '../health/workloads.ts';
import { databaseFigures } from '../members/figures.ts';
import { memberName } from '../stack/member-names.ts';
import { growClaim } from '../volumes/grow-claims.ts';
import { keptClaims, primaryBytes } from './claims.ts';
import type { DatabaseContext } from './context.ts';
import { primaryServes, type Facts, type Plan } from './facts.ts';
import type { Observation } from './gather-facts.ts';
import { membersHealth, type LiveMembers } from './member-health.ts';
import { lossOutcome, memberStatuses, replicationFindings } from './member-status.ts';

function reportReplication(context: DatabaseContext, plan: Plan, { facts, figures }: Observation): void {
  const { instance, names, run, operator } = context;
  const own = primaryServes(plan.state, facts) ? figures : undefined;
  const capacityBytes = primaryBytes(context, plan);
  operator.metrics.noteFigures(instance, databaseFigures(names, own, capacityBytes));
  const usedBytes = (own?.sizeBytes ?? 0) + (own?.walBytes ?? 0);
  const known = own && {
    usedBytes,
    capacityBytes,
    lagBytesOf: (member: number) => own.lagBytes.get(member),
  };
  if (plan.state.memberNumbers.length === 1) run.dropConditions('ReplicasInSync');
  for (const finding of replicationFindings(plan, facts, known)) run.condition(finding);
}

/** Notes what lets a later operator tell its own changes to the pods from those of the spec. */
function reportRendering(
  { database: { spec }, names, run }: DatabaseContext,
  { state }: Plan,
  { members }: Facts,
): void {
  const running = state.memberNumbers.filter((member) => members.get(member)?.isWanted);
  run.status.renderedFrom = running.some((member) => members.get(member)?.isOutdated) ? undefined : spec;
  run.status.awaitingUpdate = state.memberNumbers
    .filter((member) => members.get(member)?.awaitsUpdate)
    .map((member) => memberName(names, member));
}

export async function reportDatabase(
  context: DatabaseContext,
  plan: Plan,
  observation: Observation,
  live: Omit<LiveMembers, 'pods'>,
): Promise<Outcome> {
  const {
    database: { spec },
    names,
    run,
    operator,
  } = context;
  const { facts } = observation;
  const { assessment: health, recheckAfterMs } = await withEventCauses(run, (causeOf) =>
    membersHealth(plan, facts, { ...live, pods: operator.podsOf(names) }, causeOf),
  );
  const grown = live.PersistentVolumeClaim.map((claim) => growClaim(run, operator, claim, spec.postgres.volume ?? {}));
  const kept = keptClaims(facts, plan)
    .filter((name) => run.child(kinds.PersistentVolumeClaim, { namespace: names.namespace, name }))
    .map(
      (claim) =>
        `PersistentVolumeClaim ${claim} of a former member is kept, since it may hold rows that the primary lacks. Delete it when you are sure`,
    );
  run.status.notices = [...(await Promise.all(grown)).flat(), ...kept];
  run.status.health = health;
  run.status.members = memberStatuses(plan, facts, health, run.status.members);
  reportReplication(context, plan, observation);
  reportRendering(context, plan, facts);
  const isWatched = health.some(({ reason }) => reason === 'NoPrimary' || reason === 'NoReport');
  return (
    lossOutcome(plan, facts) ??
    plan.outcome ??
    outcomeOfHealth(health, { recheckAfterMs: isWatched ? 2000 : recheckAfterMs })
  );
}
