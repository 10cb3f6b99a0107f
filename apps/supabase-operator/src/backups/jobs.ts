import { kinds, type KubeObject, type Run } from '@trimtab/reconcile-kit';
import type { Store } from '../api/supabase-backup.ts';
import { whyNotReady, type Pod } from '../lifecycle/health.ts';
import type { OperatorContext } from '../lifecycle/operator-context.ts';
import { imageUser, literal, scratchMount } from '../stack/containers.ts';
import { componentLabel } from '../stack/layout.ts';
import type { Container } from '../stack/project.ts';
import { hopelessExitCode, inputsPath, storePath, transferScripts } from './scripts.ts';

export interface JobStep {
  name: string;
  image: string;
  script: string;
  /** Only a step in the operator's own image may. The others run an image that the instance chose. */
  opensBucket?: boolean;
}

export interface BackupJob {
  name: string;
  /** Those of the project, by which its NetworkPolicy admits the pod. */
  labels: Record<string, string>;
  store: Store;
  /** They run one after the other, on the same folder. */
  steps: JobStep[];
  /** A Secret of the Job's. Names in capitals become variables, and all of them files. */
  inputs: Record<string, string>;
  readOnly?: boolean;
}

export type JobState =
  | { type: 'running'; detail: string }
  | { type: 'succeeded'; pod: Pod }
  | { type: 'failed'; cause: string; endTime: number };

const attempts = 5;
const longestSeconds = 20 * 3600;

/** A step that runs rclone. */
export function transfer({ settings }: OperatorContext, name: keyof typeof transferScripts): JobStep {
  return { name, image: settings.BACKUP_S3_IMAGE, script: transferScripts[name], opensBucket: true };
}

function container(
  { name, image, script, opensBucket }: JobStep,
  { name: job, store, inputs, readOnly = false }: BackupJob,
): Container {
  const env = {
    FOLDER: `${storePath}/${store.claim === undefined ? 'backup' : store.path}`,
    REMOTE: `store:${store.bucket ?? ''}/${store.path}`,
    HOME: scratchMount.mountPath,
    RCLONE_CONFIG: '/dev/null',
    RCLONE_LOG_FORMAT: 'nolevel',
    RCLONE_LOW_LEVEL_RETRIES: '3',
    RCLONE_RETRIES: '1',
    PGCONNECT_TIMEOUT: '20',
    PGCLIENTENCODING: 'UTF8',
  };
  return {
    name,
    image,
    command: ['sh', '-c', literal(script)],
    env: [
      ...Object.entries(env).map(([variable, value]) => ({ name: variable, value })),
      ...Object.keys(inputs)
        .filter((key) => /^[A-Z]/.test(key))
        .map((key) => ({ name: key, valueFrom: { secretKeyRef: { name: job, key } } })),
    ],
    envFrom: opensBucket && store.secret !== undefined ? [{ secretRef: { name: store.secret } }] : undefined,
    // As root with no capabilities, because many volumes belong to root and ignore fsGroup.
    securityContext: { ...imageUser(), runAsUser: 0, readOnlyRootFilesystem: true },
    resources: { requests: { cpu: '10m', memory: '64Mi' } },
    terminationMessagePolicy: 'FallbackToLogsOnError',
    volumeMounts: [
      scratchMount,
      { name: 'inputs', mountPath: inputsPath },
      { name: 'store', mountPath: storePath, readOnly: readOnly && store.claim !== undefined },
    ],
  };
}

function lastWords(pods: Pod[]): string | undefined {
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

/** Makes the Job if it is missing, and says how it is doing. Throws `NotOursError` while another object has one of this name. */
export async function runJob<T extends KubeObject>(
  run: Run<T>,
  { podsOwnedBy }: OperatorContext,
  job: BackupJob,
): Promise<JobState> {
  const { name, store, steps, inputs } = job;
  const labels = { ...job.labels, [componentLabel]: 'backup' };
  const metadata = { name, namespace: store.namespace, labels };
  // From an outdated status, work that is over would be started again.
  if (!run.child(kinds.Job, metadata)) await run.confirmCurrent();
  await run.apply(kinds.Secret, { metadata, stringData: inputs });
  const containers = steps.map((step) => container(step, job));
  const live = await run.applyOnce(kinds.Job, {
    metadata,
    spec: {
      backoffLimit: attempts - 1,
      activeDeadlineSeconds: longestSeconds,
      // Two attempts must never work on one folder or one database at once.
      podReplacementPolicy: 'Failed',
      podFailurePolicy: {
        rules: [
          { action: 'FailJob', onExitCodes: { operator: 'In', values: [hopelessExitCode] } },
          { action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget', status: 'True' }] },
        ],
      },
      template: {
        metadata: { labels },
        spec: {
          restartPolicy: 'Never',
          automountServiceAccountToken: false,
          enableServiceLinks: false,
          terminationGracePeriodSeconds: 1,
          securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
          initContainers: containers.slice(0, -1),
          containers: containers.slice(-1),
          volumes: [
            { name: 'tmp', emptyDir: {} },
            { name: 'inputs', secret: { secretName: name } },
            {
              name: 'store',
              ...(store.claim === undefined ? { emptyDir: {} } : { persistentVolumeClaim: { claimName: store.claim } }),
            },
          ],
        },
      },
    },
  });

  const pods = podsOwnedBy(live.metadata.uid);
  const pod = pods.find(({ status }) => status?.phase === 'Succeeded');
  if (pod) return { type: 'succeeded', pod };
  const failure = live.status?.conditions?.find(({ type, status }) => type === 'Failed' && status === 'True');
  if (failure) {
    const endTime = Date.parse(failure.lastTransitionTime ?? live.metadata.creationTimestamp);
    return { type: 'failed', cause: lastWords(pods) ?? failure.message ?? '', endTime };
  }
  // Its pod has the result. If that was cleaned away unread, the work is done again.
  if (live.status?.completionTime && Date.now() - Date.parse(live.status.completionTime) > 60_000)
    await run.remove(kinds.Job, metadata);
  const obstacle = whyNotReady(
    pods.filter(({ status }) => status?.phase === 'Pending'),
    [],
  )?.message;
  const earlier = lastWords(pods);
  const detail = obstacle ?? (earlier === undefined ? 'is running' : `is trying again after: ${earlier}`);
  return { type: 'running', detail: `Job ${store.namespace}/${name}${obstacle ? ':' : ''} ${detail}` };
}
