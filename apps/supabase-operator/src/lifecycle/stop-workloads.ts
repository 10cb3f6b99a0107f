import { kinds } from '@trimtab/reconcile-kit';
import { workloadKind } from '../adoption/release.ts';
import type { InstanceContext } from '../operator/context.ts';

/** Pauses an instance whose objects cannot be rendered. */
export async function stopWorkloads({ run }: InstanceContext): Promise<void> {
  const running = [...run.children(kinds.StatefulSet), ...run.children(kinds.Deployment)].filter(
    ({ spec }) => spec?.replicas !== 0,
  );
  await Promise.all(
    running.map((workload) => run.client.patch(workloadKind(workload), workload.metadata, { spec: { replicas: 0 } })),
  );
}
