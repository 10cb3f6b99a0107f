import { kinds, OutcomeError, retry } from '@trimtab/reconcile-kit';
import { workloadKind } from '../adoption/release.ts';
import type { Layout } from '../stack/layout.ts';
import type { InstanceContext } from './reconcile.ts';

/** Two Ingresses for one host would send one project's keys to the other. Whoever has a host keeps it. */
export function refuseTakenHosts({ instance: { metadata }, operator }: InstanceContext, { ingress }: Layout): void {
  if (metadata.deletionTimestamp) return;
  for (const host of Object.values(ingress.hosts)) {
    const holders = operator.holdersOf(host);
    const [holder] = holders;
    if (holder && !holders.some((one) => one.metadata.uid === metadata.uid)) {
      throw new OutcomeError(
        retry('HostTaken', `The host ${host} belongs to SupabaseInstance ${holder.metadata.name}.`),
      );
    }
  }
}

/** Pauses an instance whose objects cannot be rendered. */
export async function stopWorkloads({ run }: InstanceContext): Promise<void> {
  const running = [...run.children(kinds.StatefulSet), ...run.children(kinds.Deployment)].filter(
    ({ spec }) => spec?.replicas !== 0,
  );
  await Promise.all(
    running.map((workload) => run.client.patch(workloadKind(workload), workload.metadata, { spec: { replicas: 0 } })),
  );
}
