import { hash } from 'node:crypto';
import { isNotFound, kinds, type Kind, type KubeClient, type ObjectOf, type ObjectRef } from '@trimtab/reconcile-kit';
import { group } from '../../api/config.ts';

type Workload = ObjectOf<typeof kinds.Deployment | typeof kinds.StatefulSet | typeof kinds.DaemonSet>;
type PodSpec = ObjectOf<typeof kinds.Pod>['spec'];

const workloadKinds: Kind<Workload>[] = [kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet];

/** A pull Secret is left out: a pod that runs has its image already. */
function secretsOf(spec: PodSpec): (string | undefined)[] {
  const { volumes = [], containers = [], initContainers = [] } = spec ?? {};
  return [
    ...volumes.flatMap(({ secret, projected }) => [
      secret?.secretName,
      ...(projected?.sources ?? []).map((source) => source.secret?.name),
    ]),
    ...[...containers, ...initContainers].flatMap(({ env = [], envFrom = [] }) => [
      ...env.map(({ valueFrom }) => valueFrom?.secretKeyRef?.name),
      ...envFrom.map(({ secretRef }) => secretRef?.name),
    ]),
  ];
}

/** Rolls the workloads that use a Secret. Repeating it for the same `change` rolls none again. */
export async function restartUsers(client: KubeClient, { namespace, name }: ObjectRef, change: string): Promise<void> {
  // Each Secret has an annotation of its own, or two that are retried would take turns. A name may be too long for one.
  const annotation = `${group}/restarted-${hash('sha256', name).slice(0, 16)}`;
  const patch = { spec: { template: { metadata: { annotations: { [annotation]: `${name}@${change}` } } } } };
  const refusals: unknown[] = [];
  for (const kind of workloadKinds) {
    for (const { metadata, spec } of await client.list(kind, { namespace })) {
      if (!secretsOf(spec?.template.spec).includes(name)) continue;
      await client.patch(kind, metadata, patch).catch((error: unknown) => isNotFound(error) || refusals.push(error));
    }
  }
  if (refusals.length > 0) throw refusals[0];
}
