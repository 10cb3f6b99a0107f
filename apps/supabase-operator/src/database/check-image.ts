import { hash } from 'node:crypto';
import { kinds, retry, wait, type KubeObject, type Outcome, type Run } from '@trimtab/reconcile-kit';
import type { DatabaseSpec } from '../api/supabase-database.ts';
import { whyNotReady } from '../health/workloads.ts';
import type { OperatorContext } from '../operator/context.ts';
import { unprivileged, shellCommand } from '../stack/containers.ts';
import { componentLabel } from '../stack/layout.ts';
import { memberNames } from '../stack/member-names.ts';
import { metadata } from '../stack/network.ts';
import { podFile } from '../stack/pod-files.ts';
import { admissible } from '../stack/pod-template.ts';
import { copyTools } from '../stack/postgres-pod.ts';
import type { PodSpec } from '../stack/project.ts';

const script = podFile(import.meta, 'check-image.sh');

/**
 * Tries Patroni in an image of Postgres, before a database that runs is stopped for it. Returns nothing once that has worked.
 * The Job goes with the first run that prunes without having asked.
 */
export async function checkImage<T extends KubeObject>(
  { run, operator }: { run: Run<T>; operator: OperatorContext },
  spec: DatabaseSpec,
  image: string,
  reason: string,
): Promise<Outcome | undefined> {
  const names = memberNames(spec);
  const labels = { ...names.labels, [componentLabel]: 'image-check' };
  const resources = { requests: { cpu: '5m', memory: '8Mi' }, limits: { memory: '128Mi' } };
  const pod = admissible(spec.cluster, {
    ...(spec.postgres.placement as Partial<PodSpec> | undefined),
    restartPolicy: 'OnFailure',
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
    initContainers: [copyTools(spec.toolsImage)],
    containers: [
      {
        name: 'check',
        image,
        command: shellCommand(script),
        resources,
        securityContext: unprivileged(65534),
        volumeMounts: [{ name: 'tools', mountPath: '/tools' }],
      },
    ],
    volumes: [{ name: 'tools', emptyDir: {} }],
  });
  const name = names.of(`check-${hash('sha256', JSON.stringify(pod)).slice(0, 8)}`);
  const job = await run.applyOnce(kinds.Job, {
    metadata: metadata(names, name, labels),
    spec: { backoffLimit: 2 ** 31 - 1, template: { metadata: { labels }, spec: pod } },
  });
  if (job.status?.succeeded) return undefined;
  const obstacle = whyNotReady(operator.podsOwnedBy(job.metadata.uid), []);
  const message = `The database runs on unchanged until Job ${names.namespace}/${name} has run Patroni in ${image}`;
  if (obstacle?.state === 'failing') return retry(obstacle.reason, `${message}: ${obstacle.message}.`);
  return wait(reason, `${message}${obstacle ? `: ${obstacle.message}` : ''}.`);
}
