import { kinds } from '@trimtab/reconcile-kit';
import { workloadKind } from '../adoption/release.ts';
import { pauseDatabase } from '../database/own-database.ts';
import type { InstanceContext } from '../operator/context.ts';

/** Pauses an instance whose objects cannot be rendered. */
export async function stopWorkloads(context: InstanceContext): Promise<void> {
  const { run } = context;
  await pauseDatabase(context);
  const running = [...run.children(kinds.StatefulSet), ...run.children(kinds.Deployment)].filter(
    ({ spec }) => spec?.replicas !== 0,
  );
  await Promise.all(
    running.map((workload) => run.client.patch(workloadKind(workload), workload.metadata, { spec: { replicas: 0 } })),
  );
}
