import { proxyEnvironment, type ProxySettings } from '@trimtab/controller-host';
import { kinds, type KubeClient, type KubeObject, type Run } from '@trimtab/reconcile-kit';
import type { Store } from '../api/supabase-backup.ts';
import { withEventCauses } from '../health/event-causes.ts';
import { whyNotReady } from '../health/workloads.ts';
import type { OperatorContext } from '../operator/context.ts';
import { decodeSecret } from '../operator/references.ts';
import type { Settings } from '../settings.ts';
import type { Pod } from '../stack/objects.ts';
import { jobManifest, proxySecretOf, scriptCommand, type BackupJob, type JobStep } from './job-manifest.ts';
import { scriptFiles } from './scripts.ts';

export type JobState =
  | { type: 'running'; detail: string; recheckAfterMs: number }
  | { type: 'succeeded'; pod: Pod }
  | { type: 'failed'; cause: string; endTime: number };

/** A step that runs rclone. */
export function transfer(
  { settings }: OperatorContext,
  name: 'upload' | 'download' | 'download-keys' | 'remove',
): JobStep {
  return { name, image: settings.BACKUP_S3_IMAGE, command: scriptCommand('transfer.sh', name), opensBucket: true };
}

/** The variables with which rclone uses the operator's proxy, if there is one and the Job has a bucket. */
async function proxyOf(
  client: KubeClient,
  settings: Settings & ProxySettings,
  { store: { namespace, secret, bucket }, inputs }: BackupJob,
): Promise<Record<string, string> | undefined> {
  if (bucket === undefined || Object.keys(await proxyEnvironment(settings)).length === 0) return undefined;
  const access =
    secret === undefined ? inputs : decodeSecret((await client.find(kinds.Secret, { namespace, name: secret })) ?? {});
  return proxyEnvironment(settings, access.RCLONE_CONFIG_STORE_ENDPOINT);
}

function lastError(pods: Pod[]): string | undefined {
  const ends = pods
    .flatMap(({ status }) => [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])])
    .flatMap(({ state }) => (state?.terminated?.exitCode ? state.terminated : []))
    .sort((one, other) => (one.finishedAt ?? '').localeCompare(other.finishedAt ?? ''));
  const end = ends.at(-1);
  return (
    end &&
    (end.message?.trim().split('\n').slice(-2).join(' ') || `${end.reason ?? 'Error'}, exit code ${end.exitCode}.`)
  );
}

/** What a Job's step wrote as its termination message. */
export function resultOf({ status }: Pod, step: string): string {
  const all = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  return all.find(({ name }) => name === step)?.state?.terminated?.message?.trim() ?? '';
}

/** What keeps a Job from having a pod that runs, if anything. */
async function obstacleTo<T extends KubeObject>(
  run: Run<T>,
  job: KubeObject,
  pods: Pod[],
  { namespace, claim: name }: Store,
): Promise<{ obstacle: string | undefined; recheckAfterMs: number }> {
  const pending = pods.filter(({ status }) => status?.phase === 'Pending');
  const claim =
    pending.length > 0 && name !== undefined
      ? await run.client.find(kinds.PersistentVolumeClaim, { namespace, name })
      : undefined;
  const { assessment, recheckAfterMs } = await withEventCauses(run, (causeOf) =>
    // A quota or Pod Security can refuse the pod, and only the Job's Events say so.
    pods.length === 0 ? causeOf(job) : whyNotReady(pending, claim ? [claim] : [], causeOf)?.message,
  );
  return { obstacle: assessment, recheckAfterMs };
}

/** Makes the Job if it is missing, and says how it is doing. Throws `NotOursError` while another object has one of this name. */
export async function runJob<T extends KubeObject>(
  run: Run<T>,
  { podsOwnedBy, settings }: OperatorContext,
  job: BackupJob,
): Promise<JobState> {
  const { name, store, inputs } = job;
  const manifest = jobManifest(job, { openshift: settings.OPENSHIFT });
  const { metadata } = manifest;
  // From an outdated status, work that is over would be started again.
  if (!run.child(kinds.Job, metadata)) await run.confirmCurrent();
  await run.apply(kinds.Secret, { metadata, stringData: { ...scriptFiles, ...inputs } });
  const proxy = await proxyOf(run.client, settings, job);
  if (proxy) await run.apply(kinds.Secret, { metadata: { ...metadata, name: proxySecretOf(job) }, stringData: proxy });
  const live = await run.applyOnce(kinds.Job, manifest);

  const pods = podsOwnedBy(live.metadata.uid);
  const pod = pods.find(({ status }) => status?.phase === 'Succeeded');
  if (pod) return { type: 'succeeded', pod };
  const failure = live.status?.conditions?.find(({ type, status }) => type === 'Failed' && status === 'True');
  if (failure) {
    const endTime = Date.parse(failure.lastTransitionTime ?? live.metadata.creationTimestamp);
    return { type: 'failed', cause: lastError(pods) ?? failure.message ?? '', endTime };
  }
  // Its pod has the result. If that was cleaned away unread, the work is done again.
  if (live.status?.completionTime && Date.now() - Date.parse(live.status.completionTime) > 60_000)
    await run.remove(kinds.Job, metadata);
  const { obstacle, recheckAfterMs } = await obstacleTo(run, live, pods, store);
  const earlier = lastError(pods);
  const detail = obstacle ?? (earlier === undefined ? 'is running' : `is trying again after: ${earlier}`);
  return { type: 'running', detail: `Job ${store.namespace}/${name}${obstacle ? ':' : ''} ${detail}`, recheckAfterMs };
}
