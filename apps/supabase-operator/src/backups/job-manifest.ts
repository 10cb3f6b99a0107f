import type { kinds, ManifestOf } from '@trimtab/reconcile-kit';
import type { Store } from '../api/supabase-backup.ts';
import { imageUser, scratchMount } from '../stack/containers.ts';
import { componentLabel, type Layout } from '../stack/layout.ts';
import { admissible } from '../stack/pod-template.ts';
import type { Container } from '../stack/project.ts';
import { hopelessExitCode, scriptEnv, type Script } from './scripts.ts';

export interface JobStep {
  name: string;
  image: string;
  command: string[];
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
  /** They go into a Secret of the Job's name. Names in capitals become variables, and all of them files. */
  inputs: Record<string, string>;
  readOnly?: boolean;
}

const storePath = '/store';
const inputsPath = '/inputs';
const attempts = 5;
const longestSeconds = 20 * 3600;

export const scriptCommand = (script: Script, ...args: string[]): string[] => [
  'sh',
  `${inputsPath}/${script}`,
  ...args,
];

/** It exists only while the operator has a proxy. The proxy's URL may hold a password, which is not for a project's image. */
export const proxySecretOf = ({ name }: BackupJob): string => `${name}-proxy`;

function container({ name, image, command, opensBucket }: JobStep, job: BackupJob): Container {
  const { store, inputs, readOnly = false } = job;
  const env = {
    ...scriptEnv,
    FOLDER: `${storePath}/${store.claim === undefined ? 'backup' : store.path}`,
    REMOTE: `store:${store.bucket ?? ''}/${store.path}`,
    HOME: scratchMount.mountPath,
  };
  const bucketAccess = [
    ...(store.secret === undefined ? [] : [{ secretRef: { name: store.secret } }]),
    { secretRef: { name: proxySecretOf(job), optional: true } },
  ];
  return {
    name,
    image,
    command,
    env: [
      ...Object.entries(env).map(([variable, value]) => ({ name: variable, value })),
      ...Object.keys(inputs)
        .filter((key) => /^[A-Z]/.test(key))
        .map((key) => ({ name: key, valueFrom: { secretKeyRef: { name: job.name, key } } })),
    ],
    envFrom: opensBucket ? bucketAccess : undefined,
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

export function jobManifest(job: BackupJob, cluster: Pick<Layout, 'openshift'>): ManifestOf<typeof kinds.Job> {
  const { name, store, steps } = job;
  const labels = { ...job.labels, [componentLabel]: 'backup' };
  const containers = steps.map((step) => container(step, job));
  return {
    metadata: { name, namespace: store.namespace, labels },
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
        spec: admissible(cluster, {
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
        }),
      },
    },
  };
}
