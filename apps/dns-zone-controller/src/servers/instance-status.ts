import { done, wait, type Finding, type kinds, type ObjectOf, type Outcome } from '@trimtab/reconcile-kit';
import { isLive } from '../objects/selection.ts';
import { hasCondition, isServing, type Pod, ZONES_LOADED } from '../objects/pods.ts';
import { type PrimaryAddress } from '../leader/primary-service.ts';

type Deployment = ObjectOf<typeof kinds.Deployment>;

function obstacleOf(pod: Pod, { address, ports }: PrimaryAddress): string {
  const waiting = pod.status?.containerStatuses?.find(({ state }) => state?.waiting)?.state?.waiting;
  const unscheduled = pod.status?.conditions?.find(({ type, status }) => type === 'PodScheduled' && status === 'False');
  if (unscheduled) return `cannot be scheduled: ${unscheduled.message ?? ''}`;
  if (waiting) return `is in ${waiting.reason ?? 'Waiting'}`;
  if (!hasCondition(pod, 'ContainersReady') || hasCondition(pod, ZONES_LOADED)) return 'is not ready';
  return `has yet to load its zones from the controller at ${address}, port ${ports.join(' or ')}`;
}

export function podFindings(pods: readonly Pod[], primary: PrimaryAddress): Finding[] {
  const ordered = pods.filter(isLive).sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  return ordered.map((pod, index) => ({
    type: `Pod-${index}`,
    status: isServing(pod),
    reason: isServing(pod) ? 'Ready' : 'NotReady',
    message: `Pod ${pod.metadata.name} ${isServing(pod) ? 'is ready' : obstacleOf(pod, primary)}`,
  }));
}

/** Ready once the rollout is over and every wanted pod is in the Service. */
export function judgeRollout(
  { metadata, spec, status = {} }: Deployment,
  pods: readonly Finding[],
  recheckAfterMs?: number,
): Outcome {
  const wanted = spec?.replicas ?? 1;
  const ready = pods.filter((pod) => pod.status === true).length;
  const counts = [ready, pods.length, status.updatedReplicas ?? 0, status.replicas ?? 0];
  const message = `${ready} of ${wanted} pods are ready`;
  if (status.observedGeneration === metadata.generation && counts.every((count) => count === wanted)) {
    return done({ reason: wanted === 0 ? 'NoChildren' : 'AllReady', message, recheckAfterMs });
  }
  const failure = status.conditions?.find(({ type }) => type === 'ReplicaFailure')?.message;
  const cause = failure ?? pods.find((pod) => pod.status !== true)?.message ?? 'The Deployment is rolling out';
  return wait(ready === 0 ? 'NotReady' : 'PartiallyReady', `${message}. ${cause}`);
}

/** With no address, clients outside the cluster cannot reach a pod, however ready it is. */
export function awaitBalancer({ metadata, spec, status }: ObjectOf<typeof kinds.Service>): Outcome | undefined {
  if (spec?.type !== 'LoadBalancer') return undefined;
  const failure = status?.conditions?.find((each) => each.type === 'LoadBalancerPortsError' && each.status === 'True');
  if (status?.loadBalancer?.ingress?.length && !failure) return undefined;
  const message = [
    failure
      ? `The load balancer of the Service ${metadata.name} lacks a port: ${failure.message}.`
      : `The Service ${metadata.name} has no load balancer yet.`,
    'It has both TCP and UDP, for which GKE needs the loadBalancerClass networking.gke.io/l4-regional-external,',
    'and EKS the annotation service.beta.kubernetes.io/aws-load-balancer-enable-tcp-udp-listener. Its Events may say more',
  ];
  return wait('AwaitingLoadBalancer', message.join(' '));
}
