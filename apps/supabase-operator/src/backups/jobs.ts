import { kinds, sameJson, SecretData, type KubeObject, type Run } from '@trimtab/reconcile-kit';
import { withEventCauses } from '../health/event-causes.ts';
import { whyNotReady } from '../health/workloads.ts';
import type { OperatorContext } from '../operator/context.ts';
import type { Pod } from '../stack/objects.ts';
import { accessSecretOf, jobManifest, type BackupJob, type JobManifest } from './job-manifest.ts';
import { scriptFiles } from './scripts.ts';

export type JobState<Result = Pod> =
  | { type: 'running'; detail: string; recheckAfterMs: number }
  | { type: 'succeeded'; result: Result }
  | { type: 'failed'; cause: string; endTime: number };

/** The same state, with what `read` makes of a success. */
export function withResult<Result>(job: JobState, read: (pod: Pod) => Result): JobState<Result> {
  return job.type === 'succeeded' ? { ...job, result: read(job.result) } : job;
}

function lastError(pods: Pod[]): string | undefined {
  const ends = pods
    .flatMap(({ status }) => [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])])
    .flatMap(({ state }) => (state?.terminated?.exitCode ? state.terminated : []))
    .sort((one, other) => (one.finishedAt ?? '').localeCompare(other.finishedAt ?? ''));
  const end = ends.at(-1);
  return end && (end.message?.trim().replaceAll('\n', ' ') || `${end.reason ?? 'Error'}, exit code ${end.exitCode}.`);
}

/** A pod is pending until its last step starts. */
function hasRun({ status }: Pod): boolean {
  const first = status?.initContainerStatuses?.[0]?.state;
  return status?.phase !== 'Pending' || (first?.running ?? first?.terminated) !== undefined;
}

/** The phase says so only a second or two later, when the kubelet has taken the pod's network down. */
function hasSucceeded({ status }: Pod): boolean {
  return status?.containerStatuses?.[0]?.state?.terminated?.exitCode === 0;
}

/** What a Job's step wrote as its termination message. */
export function resultOf({ status }: Pod, step: string): string {
  const all = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  return all.find(({ name }) => name === step)?.state?.terminated?.message?.trim() ?? '';
}

/** What keeps a Job from having a pod that runs, if anything. */
async function obstacleTo<T extends KubeObject>(
  run: Run<T>,
  live: KubeObject,
  pods: Pod[],
  { metadata: { namespace }, spec }: JobManifest,
): Promise<{ obstacle: string | undefined; recheckAfterMs: number }> {
  const pending = pods.filter(({ status }) => status?.phase === 'Pending');
  const [name] = (spec?.template.spec?.volumes ?? []).flatMap(
    ({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? [],
  );
  const claim =
    pending.length > 0 && name !== undefined
      ? await run.client.find(kinds.PersistentVolumeClaim, { namespace, name })
      : undefined;
  const { assessment, recheckAfterMs } = await withEventCauses(run, (causeOf) =>
    // A quota or Pod Security can refuse the pod, and only the Job's Events say so.
    pods.length === 0 ? causeOf(live) : whyNotReady(pending, claim ? [claim] : [], causeOf)?.message,
  );
  return { obstacle: assessment, recheckAfterMs };
}

/** Makes the Job if it is missing, and says how it is doing. One that ends in a server has succeeded while that is ready. */
export async function followJob<T extends KubeObject>(
  run: Run<T>,
  { podsOwnedBy }: OperatorContext,
  manifest: JobManifest,
  startWithinMs = Infinity,
): Promise<JobState> {
  const { metadata } = manifest;
  const live = await run.applyOnce(kinds.Job, manifest);

  const pods = podsOwnedBy(live.metadata.uid);
  const isServer = manifest.spec?.template.spec?.containers[0]?.readinessProbe !== undefined;
  const pod = pods.find((each) => (isServer ? each.status?.containerStatuses?.[0]?.ready : hasSucceeded(each)));
  if (pod) return { type: 'succeeded', result: pod };
  const failure = live.status?.conditions?.find(({ type, status }) => type === 'Failed' && status === 'True');
  if (failure) {
    const endTime = Date.parse(failure.lastTransitionTime ?? live.metadata.creationTimestamp);
    return { type: 'failed', cause: lastError(pods) ?? failure.message ?? '', endTime };
  }
  // Its pod has the result. If that was cleaned away unread, the work is done again.
  if (live.status?.completionTime && run.now().getTime() - Date.parse(live.status.completionTime) > 60_000)
    await run.remove(kinds.Job, metadata);
  const { obstacle, recheckAfterMs } = await obstacleTo(run, live, pods, manifest);
  const job = `Job ${metadata.namespace ?? ''}/${metadata.name}`;
  const giveUpTime = Date.parse(live.metadata.creationTimestamp) + startWithinMs;
  const hasStarted = live.status?.completionTime ?? pods.some(hasRun);
  if (!hasStarted && run.now().getTime() > giveUpTime)
    return { type: 'failed', cause: `${job} did not start. ${obstacle ?? ''}`.trim(), endTime: giveUpTime };
  const earlier = lastError(pods);
  const detail = obstacle ?? (earlier === undefined ? 'is running' : `is trying again after: ${earlier}`);
  return {
    type: 'running',
    detail: `${job}${obstacle ? ':' : ''} ${detail}`,
    recheckAfterMs,
  };
}

/** As `followJob`, with the Secrets that its steps need. Throws `NotOursError` while another object has one of this name. */
export async function runJob<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  job: BackupJob,
): Promise<JobState> {
  const { name, steps, inputs, access } = job;
  const manifest = jobManifest(job, { openshift: operator.settings.OPENSHIFT });
  const { metadata } = manifest;
  // From an outdated status, work that is over would be started again.
  if (!run.child(kinds.Job, metadata)) await run.checkpoint('StartJob');
  const scripts = scriptFiles(steps.map(({ script }) => script));
  await run.apply(kinds.Secret, { metadata, stringData: { ...scripts, ...inputs } });
  if (access)
    await run.apply(kinds.Secret, { metadata: { ...metadata, name: accessSecretOf(name) }, stringData: access });
  return followJob(run, operator, manifest, job.startWithinMs);
}

/** As `runJob`, for one that only reads. It starts again when its `access` changes, as when a wrong key is corrected. */
export async function runReadingJob<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  job: BackupJob,
): Promise<JobState> {
  const { name, namespace, access } = job;
  const earlier = await run.client.find(kinds.Secret, { namespace, name: accessSecretOf(name) });
  const hasChanged = earlier && !sameJson(new SecretData(earlier).texts(), access);
  if (hasChanged && !(await run.remove(kinds.Job, { namespace, name })))
    return { type: 'running', detail: `Job ${namespace}/${name} is starting again`, recheckAfterMs: 1000 };
  return runJob(run, operator, job);
}
