import { kinds, type KubeObject } from '@trimtab/reconcile-kit';
import { hasLabelsOf } from '../operator/ownership.ts';
import { componentLabel } from '../stack/layout.ts';
import { memberLabel, memberName } from '../stack/member-names.ts';
import { metadata } from '../stack/network.ts';
import type { LiveStack } from '../stack/objects.ts';
import type { DatabaseContext } from './context.ts';
import { actionFor, filledMember, memberOf, statefulSetOf, revisionAnnotation } from './desired-members.ts';
import type { Facts, Plan } from './facts.ts';
import { numberOf } from './observe.ts';

/** What a release, or an earlier SupabaseDatabase of this project, has left. */
export const leftBehind =
  ({ names }: DatabaseContext) =>
  (object: KubeObject): boolean =>
    hasLabelsOf(names, object);

/** A drain evicts one member at a time. A lone member gets no budget, since that would only block the drain. */
export async function applyDisruptionBudget(context: DatabaseContext, { state }: Plan): Promise<void> {
  const { names, run } = context;
  if (state.memberNumbers.length < 2) return;
  const labels = { ...names.labels, [componentLabel]: 'database' };
  const selector = { matchLabels: labels, matchExpressions: [{ key: memberLabel, operator: 'Exists' }] };
  const spec = { selector, maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' };
  await run.apply(
    kinds.PodDisruptionBudget,
    { metadata: metadata(names, names.of('db'), labels), spec },
    { adopt: leftBehind(context) },
  );
}

/** Starts, stops, replaces and removes members as the plan says. Returns their StatefulSets. */
export async function applyMembers(
  context: DatabaseContext,
  plan: Plan,
  facts: Facts,
): Promise<LiveStack['StatefulSet']> {
  const {
    database: { spec },
    names,
    run,
  } = context;
  const numbers = new Set([...plan.state.memberNumbers, ...(plan.phase.name === 'Filling' ? [filledMember] : [])]);
  const steps = [...numbers].map((member) => {
    const action = actionFor(member, plan, facts);
    const live = run.child(kinds.StatefulSet, { namespace: names.namespace, name: memberName(names, member) });
    const { manifest, revision } = statefulSetOf(spec, memberOf(spec, plan, member, action === 'run'));
    const isSame =
      live?.spec?.replicas === manifest.spec?.replicas &&
      live?.spec?.template.metadata?.annotations?.[revisionAnnotation] === revision;
    // A new template restarts nothing that is stopped, but a newer operator must not write to a paused project.
    const isLeft = action === 'keep' || (action === 'stop' && live?.spec?.replicas === 0);
    return { live, manifest, isLeft, isSame };
  });
  const former = run
    .children(kinds.StatefulSet)
    .filter((workload) => !numbers.has(numberOf(workload) ?? -1) && !workload.metadata.deletionTimestamp);
  // An outdated plan would start or stop the wrong member.
  if (former.length > 0 || steps.some(({ isLeft, isSame }) => !isLeft && !isSame))
    await run.checkpoint('ChangeMembers');

  await Promise.all(former.map((workload) => run.remove(kinds.StatefulSet, workload.metadata)));
  const applied = steps.map(async ({ live, manifest, isLeft }) =>
    isLeft ? (live ?? []) : run.apply(kinds.StatefulSet, manifest, { adopt: leftBehind(context) }),
  );
  return (await Promise.all(applied)).flat();
}
