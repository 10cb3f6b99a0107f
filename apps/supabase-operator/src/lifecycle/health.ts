import type { kinds, ObjectOf } from '@trimtab/reconcile-kit';
import type { ComponentName } from '../api/components.ts';
import { memberLabel } from '../database/members.ts';
import { scriptFailures } from '../stack/containers.ts';
import { componentLabel } from '../stack/layout.ts';
import type { Project } from '../stack/project.ts';
import type { LiveStack } from './apply-stack.ts';
import { isMissing, referencesOf } from './references.ts';

export type Pod = ObjectOf<typeof kinds.Pod>;
type ContainerStatus = NonNullable<NonNullable<Pod['status']>['containerStatuses']>[number];
type Workload = LiveStack['Deployment' | 'StatefulSet'][number];

export interface Health {
  component: ComponentName | 'replicas';
  /** Of the database. */
  member?: number | undefined;
  /** `failing` will not pass by waiting alone, as far as can be seen. */
  state: 'ready' | 'starting' | 'failing';
  reason: string;
  message: string;
}

type Cause = Omit<Health, 'component' | 'member'>;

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

export function whyNotReady(pods: Pod[], claims: LiveStack['PersistentVolumeClaim']): Cause | undefined {
  const failure = pods
    .flatMap((pod) =>
      [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])].map((status) =>
        containerFailure(pod, status),
      ),
    )
    .find((cause) => cause !== undefined);
  if (failure) return failure;
  const scheduling = pods
    .flatMap((pod) => pod.status?.conditions ?? [])
    .find(({ type, status }) => type === 'PodScheduled' && status === 'False');
  const unbound = claims.find(({ status }) => status?.phase !== 'Bound');
  if (unbound) {
    const storageClass = unbound.spec?.storageClassName ?? 'none';
    const detail = scheduling?.message ? `: ${scheduling.message}` : '';
    const message = `claim ${unbound.metadata.name} (storage class ${storageClass}) is not bound${detail}`;
    return { state: 'starting', reason: 'ClaimUnbound', message };
  }
  return scheduling && { state: 'starting', reason: 'Unschedulable', message: scheduling.message ?? 'no node fits' };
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

function completion({ metadata, status }: LiveStack['Job'][number]): Cause {
  return status?.succeeded
    ? { state: 'ready', reason: 'Bootstrapped', message: 'the external database was prepared' }
    : {
        state: 'starting',
        reason: 'Bootstrapping',
        message: `Job ${metadata.name} is preparing the external database`,
      };
}

function missingReference(project: Project, component: ComponentName): Cause | undefined {
  const needed = [component, ...(component === 'storage' ? (['imgproxy'] as const) : [])];
  const missing = needed
    .flatMap((name) => referencesOf(project.components, name))
    .find((reference) => isMissing(project.referenced, reference));
  if (!missing) return undefined;
  const key = missing.key === undefined ? '' : ` with the key ${missing.key}`;
  const message = `it needs ${missing.kind} ${project.names.namespace}/${missing.name}${key}`;
  return { state: 'starting', reason: 'ReferenceNotFound', message };
}

type Labelled = Pick<Pod, 'metadata'>;

const componentOf = ({ metadata }: Labelled): ComponentName => metadata.labels?.[componentLabel] as ComponentName;
const memberOf = ({ metadata }: Labelled): string | undefined => metadata.labels?.[memberLabel];

/** The health of each workload, the database first. */
export function assessHealth(project: Project, live: LiveStack, pods: Pod[]): Health[] {
  const progress = [
    ...live.Job.map((job) => [job, completion(job)] as const),
    ...[...live.StatefulSet, ...live.Deployment].map((workload) => [workload, rollout(workload)] as const),
  ];
  const health = progress.map(([workload, cause]): Health => {
    const isPart = (object: Labelled): boolean =>
      componentOf(object) === componentOf(workload) &&
      memberOf(object) === memberOf(workload) &&
      !object.metadata.deletionTimestamp;
    const obstacle =
      cause.state === 'starting'
        ? whyNotReady(pods.filter(isPart), live.PersistentVolumeClaim.filter(isPart))
        : undefined;
    const found = missingReference(project, componentOf(workload)) ?? obstacle ?? cause;
    const member = memberOf(workload) === undefined ? undefined : Number(memberOf(workload));
    if (member === undefined || member === project.state.primary)
      return { ...found, component: componentOf(workload), member };
    return { ...found, component: 'replicas', member, message: `${workload.metadata.name}: ${found.message}` };
  });
  return health.toSorted((one, other) => Number(other.component === 'database') - Number(one.component === 'database'));
}
