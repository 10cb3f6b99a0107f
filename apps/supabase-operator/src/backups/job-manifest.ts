import type { kinds, ManifestOf } from '@trimtab/reconcile-kit';
import { imageUser, scratchMount } from '../stack/containers.ts';
import { componentLabel, type Layout } from '../stack/layout.ts';
import { admissible } from '../stack/pod-template.ts';
import type { Container, PodSpec, Volume } from '../stack/project.ts';
import { hopelessExitCode, scriptEnv, stepRunner, type Script } from './scripts.ts';

export interface JobStep {
  name: string;
  image: string;
  script: Script;
  args?: string[];
  env?: Record<string, string>;
  /** The Secrets whose entries become its variables, in place of the Job's `inputs`. */
  secrets?: string[];
  mounts?: Container['volumeMounts'];
  capabilities?: string[];
  /** The last step may be a server on this port, which runs until the Job is removed. */
  port?: number;
}

export interface BackupJob {
  name: string;
  namespace: string;
  /** With those of a project, its NetworkPolicy admits the pod. */
  labels: Record<string, string>;
  /** They run one after the other. */
  steps: JobStep[];
  /** They go into a Secret of the Job's name. All are files in every step, and names in capitals are variables too. */
  inputs?: Record<string, string>;
  /** They go into the Secret `accessSecretOf(name)`, which only the steps get that list it. */
  access?: Record<string, string> | undefined;
  volumes?: Volume[];
  /** It counts as failed if its first step has not started by then. Default: no limit. */
  startWithinMs?: number;
  placement?: Pick<PodSpec, 'affinity' | 'nodeSelector' | 'tolerations'>;
}

const inputsPath = '/inputs';
const attempts = 5;
const longestSeconds = 20 * 3600;

export const accessSecretOf = (job: string): string => `${job}-access`;

function container(step: JobStep, job: BackupJob): Container {
  const { name, image, script, args = [], secrets, mounts = [], capabilities = [], port } = step;
  const env = { ...scriptEnv, HOME: scratchMount.mountPath, ...step.env };
  const variables = secrets ? [] : Object.keys(job.inputs ?? {}).filter((key) => /^[A-Z]/.test(key));
  return {
    name,
    image,
    command: ['sh', `${inputsPath}/${stepRunner}`, script, ...args],
    env: [
      ...Object.entries(env).map(([variable, value]) => ({ name: variable, value })),
      ...variables.map((key) => ({ name: key, valueFrom: { secretKeyRef: { name: job.name, key } } })),
    ],
    envFrom: secrets?.map((secret) => ({ secretRef: { name: secret } })),
    // As root, because many volumes belong to root and ignore fsGroup.
    securityContext: { ...imageUser(...capabilities), runAsUser: 0, readOnlyRootFilesystem: true },
    resources: { requests: { cpu: '10m', memory: '64Mi' } },
    readinessProbe: port === undefined ? undefined : { tcpSocket: { port }, periodSeconds: 1 },
    // Each step has scratch space of its own, since an image that a project chose must leave nothing for ours to read.
    volumeMounts: [{ ...scratchMount, subPath: name }, { name: 'inputs', mountPath: inputsPath }, ...mounts],
  };
}

export type JobManifest = ManifestOf<typeof kinds.Job>;

/** It runs a pod that can be cut off anywhere and started again. */
export function jobOf(metadata: JobManifest['metadata'], pod: PodSpec, activeDeadlineSeconds?: number): JobManifest {
  return {
    metadata,
    spec: {
      backoffLimit: attempts - 1,
      activeDeadlineSeconds,
      // Two attempts must never work on one folder or one database at once.
      podReplacementPolicy: 'Failed',
      podFailurePolicy: {
        rules: [
          { action: 'FailJob', onExitCodes: { operator: 'In', values: [hopelessExitCode] } },
          { action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget', status: 'True' }] },
        ],
      },
      template: {
        metadata: { labels: metadata.labels },
        spec: { ...pod, restartPolicy: 'Never', terminationGracePeriodSeconds: 1 },
      },
    },
  };
}

export function jobManifest(job: BackupJob, cluster: Pick<Layout, 'openshift'>): JobManifest {
  const { name, namespace, steps, volumes = [], placement } = job;
  const labels = { [componentLabel]: 'backup', ...job.labels };
  const containers = steps.map((step) => container(step, job));
  const pod = admissible(cluster, {
    ...placement,
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
    initContainers: containers.slice(0, -1),
    containers: containers.slice(-1),
    volumes: [{ name: scratchMount.name, emptyDir: {} }, { name: 'inputs', secret: { secretName: name } }, ...volumes],
  });
  return jobOf(
    { name, namespace, labels },
    pod,
    steps.some(({ port }) => port !== undefined) ? undefined : longestSeconds,
  );
}
