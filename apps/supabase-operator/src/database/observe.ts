import { kinds, type KubeObject } from '@trimtab/reconcile-kit';
import type { DatabaseSpec } from '../api/supabase-database.ts';
import { reportOf, positionOf, isPodReady } from '../members/report.ts';
import { componentLabel } from '../stack/layout.ts';
import { memberLabel, memberName } from '../stack/member-names.ts';
import type { Pod } from '../stack/objects.ts';
import type { DatabaseContext } from './context.ts';
import {
  memberOf,
  revisionAnnotation,
  statefulSetOf,
  volumeOf,
  inputsAnnotation,
  inputsOf,
} from './desired-members.ts';
import { hasData, type MemberView, type Progress } from './facts.ts';

export function numberOf({ metadata: { labels = {} } }: KubeObject): number | undefined {
  return labels[componentLabel] === 'database' && memberLabel in labels ? Number(labels[memberLabel]) : undefined;
}

export function podOf({ operator, names }: DatabaseContext, member: number): Pod | undefined {
  return operator.podsOf(names).find(({ metadata }) => metadata.name === `${memberName(names, member)}-0`);
}

/** What matters of a pod. Patroni also notes its position in the WAL there, which moves with every write. */
export function substanceOf(pod: Pod): unknown {
  const { labels, deletionTimestamp } = pod.metadata;
  return [labels, deletionTimestamp, pod.status, reportOf(pod)];
}

function postgresOf(pod: Pod | undefined): MemberView['postgres'] {
  const { role, state } = (pod && reportOf(pod)) ?? {};
  if (role === undefined) return undefined;
  if (role === 'primary') return 'primary';
  return state === 'streaming' ? 'streaming' : 'standby';
}

async function hasClaim(
  { database: { spec }, run }: DatabaseContext,
  { state }: Progress,
  member: number,
): Promise<boolean> {
  const ref = { namespace: spec.namespace, name: volumeOf(spec, state, member).claim };
  if (run.child(kinds.PersistentVolumeClaim, ref)) return true;
  // One that was put back by hand, or that a release left, is not our child yet.
  return hasData(state) && (await run.client.find(kinds.PersistentVolumeClaim, ref)) !== undefined;
}

async function observeMember(context: DatabaseContext, progress: Progress, member: number): Promise<MemberView> {
  const { database, names, run, operator } = context;
  const { spec, status: { renderedFrom } = {} } = database;
  const workload = run.child(kinds.StatefulSet, { namespace: names.namespace, name: memberName(names, member) });
  const { [revisionAnnotation]: revision, [inputsAnnotation]: inputs } =
    workload?.spec?.template.metadata?.annotations ?? {};
  const revisionFor = (from: DatabaseSpec): string => statefulSetOf(from, memberOf(from, progress, member)).revision;
  const wanted = revisionFor(spec);
  const differs = workload !== undefined && revision !== wanted;
  // If this operator makes the same pod of the earlier spec, the difference is its own, and waits to be asked for.
  const awaitsUpdate =
    differs &&
    inputs === inputsOf(spec, memberOf(spec, progress, member)) &&
    renderedFrom !== undefined &&
    renderedFrom.updateRequest === spec.updateRequest &&
    revisionFor(renderedFrom) === wanted;

  const pod = podOf(context, member);
  const report = pod && reportOf(pod);
  const nodeName = pod?.spec?.nodeName;
  const isWanted = workload !== undefined && workload.spec?.replicas !== 0;
  return {
    hasClaim: await hasClaim(context, progress, member),
    isStopped: !pod && !isWanted,
    isWanted,
    isOutdated: differs && !awaitsUpdate,
    awaitsUpdate,
    isSettled:
      pod !== undefined &&
      !pod.metadata.deletionTimestamp &&
      revision !== undefined &&
      pod.metadata.annotations?.[revisionAnnotation] === revision,
    isReady: pod !== undefined && !pod.metadata.deletionTimestamp && isPodReady(pod),
    isOnCordonedNode: nodeName !== undefined && operator.nodes.get({ name: nodeName })?.spec?.unschedulable === true,
    postgres: postgresOf(pod),
    answers:
      report?.systemIdentifier !== undefined &&
      (pod?.status?.containerStatuses ?? []).some(({ state }) => state?.running),
    systemIdentifier: report?.systemIdentifier,
    isAhead: report?.isAhead === true,
    refusesData: report?.refusesData === true,
    version: report?.version,
    problem: report?.problem,
    position: pod && positionOf(pod),
  };
}

/** The members, and the former ones that have left a pod or a volume behind. */
export async function observeMembers(context: DatabaseContext, progress: Progress): Promise<Map<number, MemberView>> {
  const { names, run, operator } = context;
  const { memberNumbers, unverified = [] } = progress.state;
  const left = [...run.children(kinds.StatefulSet), ...operator.podsOf(names)].flatMap(
    (object) => numberOf(object) ?? [],
  );
  const numbers = new Set([...memberNumbers, ...unverified, ...left.filter(Number.isInteger)]);
  const views = [...numbers].map(async (member) => [member, await observeMember(context, progress, member)] as const);
  return new Map(await Promise.all(views));
}
