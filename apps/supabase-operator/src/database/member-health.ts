import type { Health } from '../api/health.ts';
import type { CauseOf } from '../health/event-causes.ts';
import { workloadHealth, type Cause } from '../health/workloads.ts';
import { memberName, memberNames } from '../stack/member-names.ts';
import type { LiveStack, Pod } from '../stack/objects.ts';
import { actionFor, filledMember, memberOf } from './desired-members.ts';
import { primaryServes, type Facts, type Plan } from './facts.ts';
import { numberOf } from './observe.ts';

export type LiveMembers = Pick<LiveStack, 'StatefulSet' | 'PersistentVolumeClaim'> & { pods: Pod[] };

const starting = (reason: string, message: string): Cause => ({ state: 'starting', reason, message });

function causeFor(member: number, plan: Plan, facts: Facts, live: LiveMembers, causeOf: CauseOf): Cause {
  const { phase, state } = plan;
  const workload = live.StatefulSet.find((each) => numberOf(each) === member);
  if (!workload?.spec?.replicas || phase.name === 'Stopping') return starting('Stopped', 'it is not running');
  const pods = live.pods.filter((pod) => numberOf(pod) === member);
  const { claim } = memberOf(facts.spec, plan, member);
  const claims = live.PersistentVolumeClaim.filter(({ metadata }) => metadata.name === claim);
  const cause = workloadHealth(workload, pods, claims, causeOf);
  const view = facts.members.get(member);
  if (view?.refusesData && member !== state.primary) {
    const message = `its volume holds another database. Delete PersistentVolumeClaim ${claim} and the pod to have it cloned`;
    return { state: 'failing', reason: 'ForeignData', message };
  }
  if (cause.state !== 'ready' && view?.problem !== undefined)
    return { state: 'failing', reason: 'BootstrapFailed', message: view.problem };
  if (cause.state !== 'ready') return cause;
  if (phase.name === 'Filling') return starting('Restoring', 'its volume is being filled');
  if (pods.length === 0) return cause;
  if (view?.isStale) return starting('NoReport', 'its last report is too old to be believed');
  if (!view?.isReady || !view.isSettled) return starting('PodsNotReady', '0 of 1 pods are ready');
  return member !== state.primary || primaryServes(state, facts)
    ? cause
    : starting('NoPrimary', 'no member takes writes');
}

/** The primary first, and then the replicas that should run. */
export function membersHealth(plan: Plan, facts: Facts, live: LiveMembers, causeOf: CauseOf): Health[] {
  const { phase, state } = plan;
  const primary = phase.name === 'Filling' ? filledMember : state.primary;
  const replicas = state.memberNumbers.filter(
    (member) => member !== primary && actionFor(member, plan, facts) !== 'stop',
  );
  return [
    { ...causeFor(primary, plan, facts, live, causeOf), component: 'database', member: primary },
    ...replicas.map((member): Health => {
      const cause = causeFor(member, plan, facts, live, causeOf);
      return {
        ...cause,
        component: 'replicas',
        member,
        message: `${memberName(memberNames(facts.spec), member)}: ${cause.message}`,
      };
    }),
  ];
}
