import { kinds, stalled, wait, type KubeObject, type Outcome, type Run } from '@trimtab/reconcile-kit';
import type { RecoveryPlan } from '../api/supabase-archive.ts';
import type { DatabaseSpec } from '../api/supabase-database.ts';
import { jobOf } from '../backups/job-manifest.ts';
import { followJob } from '../backups/jobs.ts';
import { scriptEnv } from '../backups/scripts.ts';
import type { OperatorContext } from '../operator/context.ts';
import { componentLabel } from '../stack/layout.ts';
import { memberNames } from '../stack/member-names.ts';
import { postgresPod, type PostgresPod } from '../stack/postgres-pod.ts';
import { archiveMount } from './member.ts';
import { recoveryFiles } from './programs.ts';

const programsPath = '/etc/recovery';

/** A volume that no member runs on. `id` is new for each attempt. */
export type Target = Pick<PostgresPod, 'image' | 'claim' | 'subPath'> & { id: string };

/** Has a Job fill the volume. It is `stalled` once that has failed for good. */
export async function fillFromArchive<T extends KubeObject>(
  { run, operator, spec }: { run: Run<T>; operator: OperatorContext; spec: DatabaseSpec },
  plan: RecoveryPlan,
  { id, ...volume }: Target,
): Promise<{ systemIdentifier: string } | Outcome> {
  const names = memberNames(spec);
  const name = `recover-${id}`;
  const metadata = { name, namespace: names.namespace, labels: { ...names.labels, [componentLabel]: 'backup' } };
  const { RESULT_FILE, HOPELESS_EXIT_CODE } = scriptEnv;
  const env = { RESULT_FILE, HOPELESS_EXIT_CODE, RECOVERY_PLAN: JSON.stringify(plan) };
  const pod = postgresPod(spec, {
    ...volume,
    command: ['/tools/bin/python3', `${programsPath}/recover.py`],
    env: [
      ...Object.entries(env).map(([variable, value]) => ({ name: variable, value })),
      { name: 'ROLE_PASSWORD', valueFrom: { secretKeyRef: { name: names.keysSecret, key: 'postgres-password' } } },
    ],
    volumes: [
      { name: 'programs', configMap: { name } },
      { name: archiveMount.name, secret: { secretName: plan.secret } },
    ],
    volumeMounts: [{ name: 'programs', mountPath: programsPath }, archiveMount],
  });
  // From an outdated status, data that is already in use would be written over.
  if (!run.child(kinds.Job, metadata)) await run.checkpoint('StartRecovery');
  await run.apply(kinds.ConfigMap, { metadata, data: recoveryFiles });
  const job = await followJob(run, operator, jobOf(metadata, pod));
  if (job.type === 'running') return wait('Restoring', job.detail, { recheckAfterMs: job.recheckAfterMs });
  return job.type === 'failed'
    ? stalled('RestoreFailed', `The recovery failed. ${job.cause}`)
    : { systemIdentifier: plan.systemIdentifier };
}
