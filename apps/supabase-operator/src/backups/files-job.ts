import { filesVolume } from '../services/storage.ts';
import { componentLabel, type Layout } from '../stack/layout.ts';
import type { PodSpec, Project } from '../stack/project.ts';
import type { BackupJob, JobStep } from './job-manifest.ts';

export type FilesOwner = Layout & Pick<Project, 'adopted'>;

/** How long a backup or a stopped project waits for a Job that lacks its image, a Secret or a quota. */
export const startWithinMs = 600_000;

const filesPath = '/files';
const component = 'storage-files';

/** A Job in the project's namespace, whose steps see Storage's files. */
export function filesJob(project: FilesOwner, name: string, steps: (JobStep & { writes?: boolean })[]): BackupJob {
  const { names, components } = project;
  const { claim, subPath } = filesVolume(project);
  const { nodeSelector, tolerations } = (components.storage.placement ?? {}) as Partial<PodSpec>;
  // The volume is ReadWriteOnce. A pod that matches its own term may go anywhere, as it must while Storage is stopped.
  const matchExpressions = [{ key: componentLabel, operator: 'In', values: ['storage', component] }];
  const term = {
    labelSelector: { matchLabels: names.labels, matchExpressions },
    topologyKey: 'kubernetes.io/hostname',
  };
  return {
    name,
    namespace: names.namespace,
    labels: { ...names.labels, [componentLabel]: component },
    volumes: [{ name: 'files', persistentVolumeClaim: { claimName: claim.name } }],
    placement: {
      nodeSelector,
      tolerations,
      affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } },
    },
    steps: steps.map(({ writes = false, env, ...step }) => ({
      ...step,
      env: { ...env, FILES: filesPath },
      mounts: [{ name: 'files', mountPath: filesPath, subPath, readOnly: !writes }],
      // An adopted volume's files may belong to any user.
      capabilities: writes ? ['CHOWN', 'DAC_OVERRIDE', 'FOWNER'] : ['DAC_OVERRIDE'],
    })),
  };
}

/** As the scripts compare times: in UTC, to the second. */
export const resticTime = (time: string): string => new Date(time).toISOString().slice(0, 19);
