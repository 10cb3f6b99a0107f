import type { KubeObject, Run } from '@trimtab/reconcile-kit';
import type { OperatorContext } from '../operator/context.ts';
import { serviceHost, type Names } from '../stack/layout.ts';
import type { ImportSource } from './import-url.ts';
import { accessSecretOf, type BackupJob, type JobStep } from './job-manifest.ts';
import { resultOf, runJob, withResult, type JobState } from './jobs.ts';
import type { DumpSource, Source } from './sources.ts';
import { folderPath, staging, storeJob } from './store-jobs.ts';

/** A server that has just had its first start, and that only the Service `db-private` leads to. */
export interface Target {
  /** Names the Job, so another one is another attempt. At most 48 characters of a DNS label. */
  id: string;
  names: Names;
  image: string;
  /** That of `supabase_admin`. All of Supabase's roles have it afterwards. */
  password: string;
  /** The source's project lives on, so this one must not do its scheduled work. */
  isCopy: boolean;
}

export interface Loaded {
  systemIdentifier: string;
  /** What the source has and the server did not get. */
  skipped: string[];
}

const step = 'restore';

async function restoreJob<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  source: DumpSource,
  { id, names: { labels }, image }: Target,
): Promise<BackupJob> {
  const parts = await storeJob(run.client, operator, source, { name: `restore-${id}`, labels, readOnly: true });
  const { job, isStaged, rclone, postgres } = parts;
  const download: JobStep = { ...rclone, name: 'download', script: 'transfer.sh', args: ['download'] };
  // The image and the dump's SQL are not ours, and must not get the keys of the project that was backed up.
  const overKeys = { name: 'inputs', subPath: 'nothing', mountPath: `${folderPath}/keys.json`, readOnly: true };
  const mounts = [...postgres.mounts, ...(isStaged ? [] : [overKeys])];
  return {
    ...job,
    inputs: { CHECKSUM: source.checksum, [overKeys.subPath]: '' },
    steps: [...(isStaged ? [download] : []), { ...postgres, name: step, image, script: 'restore.sh', mounts }],
  };
}

/** Each step has one of the two logins, so that neither server is ever offered the other's password. */
function importJob({ login }: ImportSource, { id, names: { namespace, labels }, image }: Target): BackupJob {
  const name = `import-${id}`;
  const shared = { image, env: { FOLDER: folderPath }, mounts: [staging.mount] };
  return {
    name,
    namespace,
    labels,
    access: login,
    volumes: [staging.volume],
    steps: [
      { ...shared, name: 'read', script: 'import-read.sh', secrets: [accessSecretOf(name)] },
      { ...shared, name: step, script: 'import-load.sh' },
    ],
  };
}

/**
 * Replaces all that the target holds. It succeeds only if the server then matches the source's census, which an import
 * and the backup of a major upgrade have. The run's object must be cluster-scoped, to own a Job in the backup namespace.
 */
export async function loadSource<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  source: Source,
  target: Target,
): Promise<JobState<Loaded>> {
  const job = source.type === 'url' ? importJob(source, target) : await restoreJob(run, operator, source, target);
  const inputs = {
    ...job.inputs,
    PGHOST: serviceHost(target.names, 'db-private'),
    PGUSER: 'supabase_admin',
    PGPASSWORD: target.password,
    ROLE_PASSWORD: target.password,
    IS_COPY: String(target.isCopy),
  };
  return withResult(await runJob(run, operator, { ...job, inputs }), (pod) => {
    const [systemIdentifier = '', ...skipped] = resultOf(pod, step).split('\n');
    return { systemIdentifier, skipped };
  });
}
