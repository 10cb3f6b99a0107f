import { done, retry, wait, type KubeObject, type Outcome } from '@trimtab/reconcile-kit';
import type { Health } from '../api/health.ts';
import { scriptFailures } from '../stack/containers.ts';
import type { LiveStack, Pod } from '../stack/objects.ts';
import type { CauseOf } from './event-causes.ts';

type ContainerStatus = NonNullable<NonNullable<Pod['status']>['containerStatuses']>[number];

type Workload = LiveStack['Deployment' | 'StatefulSet'][number];

export type Cause = Omit<Health, 'component' | 'member'>;

const pullFailures = ['ErrImagePull', 'ImagePullBackOff', 'ErrImageNeverPull', 'InvalidImageName'];

const startFailures = ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];

/** The kubelet alternates between a failure and its back-off, so the words here are the same for both. */
function containerFailure(pod: Pod, { name, image, ready, state, lastState }: ContainerStatus): Cause | undefined {
  const { reason = '', message = '' } = state?.waiting ?? {};
  if (pullFailures.includes(reason)) {
    return { state: 'failing', reason: 'ImagePullFailed', message: `image ${image} cannot be pulled` };
  }
  if (startFailures.includes(reason)) {
    return { state: 'failing', reason: 'ContainerCannotStart', message: `container ${name} cannot start: ${message}` };
  }
  const end = state?.terminated ?? lastState?.terminated;
  const endedAgain = state?.terminated && lastState?.terminated;
  if (
    ready ||
    !end ||
    (state?.terminated?.exitCode === 0 && lastState?.terminated?.exitCode !== 0) ||
    (reason !== 'CrashLoopBackOff' && !endedAgain)
  )
    return undefined;
  // Only our own script's last words are quoted. A service's log may hold a secret.
  const ownReason = Object.entries(scriptFailures).find(([script]) => script === name)?.[1];
  if (ownReason)
    return { state: 'failing', reason: ownReason, message: `${name} failed: ${end.message?.trim() ?? ''}` };
  const how = `${end.reason ?? 'Error'}, exit code ${end.exitCode}`;
  const logs = `kubectl logs -n ${pod.metadata.namespace ?? ''} ${pod.metadata.name} -c ${name} --previous`;
  return { state: 'failing', reason: 'CrashLoop', message: `container ${name} keeps ending (${how}): see \`${logs}\`` };
}

export const noEvents: CauseOf = () => undefined;

const withDetail = (problem: string, detail: string | undefined): string =>
  detail ? `${problem}: ${detail.replace(/\.$/, '')}` : problem;

function failingContainer(pods: Pod[], causeOf: CauseOf): Cause | undefined {
  for (const pod of pods) {
    const statuses = [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
    const failure = statuses.map((status) => containerFailure(pod, status)).find((cause) => cause !== undefined);
    if (failure?.reason === 'ImagePullFailed')
      return { ...failure, message: withDetail(failure.message, causeOf(pod)) };
    if (failure) return failure;
  }
  return undefined;
}

/** The scheduler's last sentence, on pods that it could evict, is the same for every cause. */
function schedulingFailure(pods: Pod[]): string | undefined {
  const refusal = pods
    .flatMap((pod) => pod.status?.conditions ?? [])
    .find(({ type, status }) => type === 'PodScheduled' && status === 'False');
  return (
    refusal && (refusal.message ?? 'no node fits').replace(/\.?,? (no new claims to deallocate|preemption:).*/s, '')
  );
}

export function whyNotReady(
  pods: Pod[],
  claims: LiveStack['PersistentVolumeClaim'],
  causeOf = noEvents,
): Cause | undefined {
  const failure = failingContainer(pods, causeOf);
  if (failure) return failure;
  const scheduling = schedulingFailure(pods);
  const unbound = claims.find(({ status }) => status?.phase !== 'Bound');
  if (unbound) {
    const { storageClassName } = unbound.spec ?? {};
    const storageClass = storageClassName ? `of storage class ${storageClassName}` : 'with no storage class';
    // Many classes bind only once the pod has a node. The scheduler then has the cause, unless it only blames the claim.
    const detail = causeOf(unbound) ?? (scheduling?.includes('unbound immediate') ? undefined : scheduling);
    const problem = `PersistentVolumeClaim ${unbound.metadata.name} ${storageClass} is not bound`;
    return { state: 'starting', reason: 'ClaimUnbound', message: withDetail(problem, detail) };
  }
  if (scheduling !== undefined) return { state: 'starting', reason: 'Unschedulable', message: scheduling };
  // A pod whose containers have begun to run is past whatever its earlier Events say.
  const hasBegun = ({ status }: Pod): boolean =>
    status?.phase !== 'Pending' || (status.initContainerStatuses ?? []).some(({ state }) => state && !state.waiting);
  const [stuck] = pods.filter((pod) => !hasBegun(pod)).flatMap((pod) => causeOf(pod) ?? []);
  return stuck === undefined
    ? undefined
    : { state: 'starting', reason: 'PodCannotStart', message: withDetail('its pod cannot start', stuck) };
}

/** A quota or Pod Security can refuse a pod. A Deployment then has a condition, but a StatefulSet or Job only Events. */
function refusedPod(workload: KubeObject, pods: Pod[], causeOf: CauseOf): Cause | undefined {
  const message = workload.kind !== 'Deployment' && pods.length === 0 ? causeOf(workload) : undefined;
  return message === undefined ? undefined : { state: 'failing', reason: 'PodsRefused', message };
}

/** Ready only once every pod is of the current template, so that a change is never reported done before it is. */
function rollout({ metadata, spec, status }: Workload): Cause {
  const wanted = spec?.replicas ?? 1;
  const { observedGeneration, replicas = 0, updatedReplicas = 0, readyReplicas = 0, conditions = [] } = status ?? {};
  const isCurrent = observedGeneration === metadata.generation && updatedReplicas === wanted && replicas === wanted;
  const message = `${readyReplicas} of ${wanted} pods are ready`;
  if (isCurrent && readyReplicas >= wanted) return { state: 'ready', reason: 'PodsReady', message };
  const refusal = conditions.find(({ type, status }) => type === 'ReplicaFailure' && status === 'True');
  if (refusal) return { state: 'failing', reason: 'PodsRefused', message: refusal.message ?? '' };
  return readyReplicas >= wanted
    ? { state: 'starting', reason: 'RollingOut', message: 'its pods are being replaced' }
    : { state: 'starting', reason: 'PodsNotReady', message };
}

/** `cause` is what the workload's own status says. Where that is only "not yet", its pods, claims and Events know why. */
export function explained(
  cause: Cause,
  workload: KubeObject,
  { pods, claims, causeOf }: { pods: Pod[]; claims: LiveStack['PersistentVolumeClaim']; causeOf: CauseOf },
): Cause {
  if (cause.state !== 'starting') return cause;
  const staying = <T extends KubeObject>(all: T[]): T[] => all.filter(({ metadata }) => !metadata.deletionTimestamp);
  return refusedPod(workload, staying(pods), causeOf) ?? whyNotReady(staying(pods), staying(claims), causeOf) ?? cause;
}

export function workloadHealth(
  workload: Workload,
  pods: Pod[],
  claims: LiveStack['PersistentVolumeClaim'],
  causeOf: CauseOf,
): Cause {
  return explained(rollout(workload), workload, { pods, claims, causeOf });
}

/** The reasons of the outcomes that say no more than the parts' health does. */
export const healthReasons = ['ProvisioningFailed', 'ProvisioningInProgress'];

export function outcomeOfHealth(health: Health[], waiting: { recheckAfterMs?: number } = {}): Outcome {
  const unready = health.filter(({ state }) => state !== 'ready');
  // A service that crashes while its database is away is no news.
  const telling = unready.filter(
    ({ component, reason }) =>
      component === 'database' || reason !== 'CrashLoop' || unready[0]?.component !== 'database',
  );
  const failing = telling.filter(({ state }) => state === 'failing');
  const describe = (parts: Health[]): string =>
    parts.map(({ component, message }) => `${component}: ${message}`).join('; ');
  if (failing.length > 0) return retry('ProvisioningFailed', describe(failing));
  if (telling.length > 0) return wait('ProvisioningInProgress', describe(telling), waiting);
  return done({ reason: 'ProvisioningComplete', message: 'All components are ready.' });
}
