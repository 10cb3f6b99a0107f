import { kinds, OutcomeError, retry, stalled, type Run } from '@trimtab/reconcile-kit';
import { workloadKind } from '../adoption/release.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { primaryMember } from '../database/database.ts';
import type { Layout } from '../stack/layout.ts';
import type { Project } from '../stack/project.ts';

export function hostsOf({ status }: SupabaseInstance): string[] {
  return [status?.apiUrl, status?.studioUrl].flatMap((url) => url?.replace(/^\w+:\/\//, '') ?? []);
}

/** Two Ingresses for one host would send one project's keys to the other. Whoever has a host keeps it. */
export function refuseTakenHosts(
  instance: SupabaseInstance,
  { ingress }: Layout,
  holdersOf: (host: string) => SupabaseInstance[],
): void {
  for (const host of Object.values(ingress.hosts)) {
    const holder = holdersOf(host).find(({ metadata }) => metadata.uid !== instance.metadata.uid);
    if (holder && !hostsOf(instance).includes(host)) {
      throw new OutcomeError(
        retry('HostTaken', `The host ${host} belongs to SupabaseInstance ${holder.metadata.name}.`),
      );
    }
  }
}

/** A new claim would make an empty project that looks healthy. */
export async function refuseLostClaim(
  run: Run<SupabaseInstance>,
  { names, components, adopted }: Project,
): Promise<void> {
  if (components.database.external || run.status.firstRunningTime === undefined) return;
  const claim = { namespace: names.namespace, name: adopted?.volumes.database?.claim ?? primaryMember(names) };
  if (run.child(kinds.PersistentVolumeClaim, claim) ?? (await run.client.find(kinds.PersistentVolumeClaim, claim)))
    return;
  const message = `Claim ${claim.namespace}/${claim.name} is gone. Put it back, or delete the instance and create it again.`;
  throw new OutcomeError(stalled('DataLost', message, { recheckAfterMs: 30_000 }));
}

/** Pauses an instance whose objects cannot be rendered. */
export async function stopWorkloads(run: Run<SupabaseInstance>): Promise<void> {
  const running = [...run.children(kinds.StatefulSet), ...run.children(kinds.Deployment)].filter(
    ({ spec }) => spec?.replicas !== 0,
  );
  await Promise.all(
    running.map((workload) => run.client.patch(workloadKind(workload), workload.metadata, { spec: { replicas: 0 } })),
  );
}
