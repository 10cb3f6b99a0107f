import type { ClusterAdmin } from './cluster-admin.ts';
import { eventually } from './eventually.ts';

export interface Crd {
  metadata?: { name?: string };
}

interface StoredCrd {
  spec: { group: string; names: { plural: string }; versions: { name: string; served: boolean }[] };
}

/** Installs or updates CRDs, and waits until each kind is established and served. */
export async function installCrds(admin: ClusterAdmin, crds: readonly Crd[]): Promise<void> {
  await admin.apply(...crds);
  for (const { metadata } of crds) {
    const path = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${metadata?.name ?? ''}`;
    const { spec } = await admin.request<StoredCrd>('GET', path);
    for (const { name } of spec.versions.filter((version) => version.served)) {
      await eventually(() => admin.request('GET', `/apis/${spec.group}/${name}/${spec.names.plural}?limit=1`));
    }
  }
}
