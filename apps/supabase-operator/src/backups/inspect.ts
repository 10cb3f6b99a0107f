import { hash } from 'node:crypto';
import { kinds, SecretData, type KubeObject, type Run } from '@trimtab/reconcile-kit';
import { getFromPod } from '../health/pod-http.ts';
import type { OperatorContext } from '../operator/context.ts';
import type { Names } from '../stack/layout.ts';
import { newHandoverKey, openHandover, type HandoverKey } from './handover.ts';
import type { ImportSource } from './import-url.ts';
import { accessSecretOf } from './job-manifest.ts';
import { resultOf, runReadingJob, withResult, type JobState } from './jobs.ts';
import type { DumpSource } from './sources.ts';
import { storeJob } from './store-jobs.ts';
import { ensureNamespace } from './stores.ts';

const handoverPort = 8080;

/** A Job's pod cannot be changed, so what goes into it goes into its name. */
const jobName = (uid: string, ...inputs: string[]): string =>
  `inspect-${uid}-${hash('sha256', inputs.join()).slice(0, 8)}`;

/** The texts of a dump's manifest.json, keys.json and vault-root-key. */
export async function inspectDump<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  source: DumpSource,
  { uid, names }: { uid: string; names: Names },
): Promise<JobState<string[]>> {
  const [name, { namespace }] = [jobName(uid, source.location, source.store.secret ?? ''), source.store];
  await ensureNamespace(run.client, namespace);
  const keySecret = await run.applyOnce(kinds.Secret, {
    metadata: { namespace, name: `${name}-handover`, labels: names.labels },
    stringData: newHandoverKey(),
  });
  const { job, rclone } = await storeJob(run.client, operator, source, { name, labels: names.labels, readOnly: true });
  const step = {
    ...rclone,
    name: 'inspect',
    script: 'inspect.sh' as const,
    env: { ...rclone.env, LISTEN: `:${handoverPort}` },
    secrets: [...(rclone.secrets ?? []), keySecret.metadata.name],
    port: handoverPort,
  };
  const access = { ...job.access, CHECKSUM: source.checksum };
  const state = await runReadingJob(run, operator, { ...job, access, steps: [step] });
  if (state.type !== 'succeeded') return state;
  const served = await getFromPod(run.client, state.result, {
    port: handoverPort,
    path: '/handover',
    maxBytes: 128 * 1024,
  });
  const key = new SecretData(keySecret).texts() as HandoverKey;
  return { ...state, result: await openHandover(served, key) };
}

/** Logs in to the source of an import, and gives its version of Postgres. */
export async function inspectUrl<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  { login }: ImportSource,
  { uid, names, image }: { uid: string; names: Names; image: string },
): Promise<JobState<string>> {
  const name = jobName(uid, image);
  const state = await runReadingJob(run, operator, {
    name,
    namespace: names.namespace,
    labels: names.labels,
    access: login,
    steps: [{ name: 'inspect', image, script: 'import-read.sh', args: ['check'], secrets: [accessSecretOf(name)] }],
  });
  return withResult(state, (pod) => resultOf(pod, 'inspect').slice(0, 32));
}
