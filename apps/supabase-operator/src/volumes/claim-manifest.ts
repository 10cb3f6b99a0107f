import { metadata } from '../stack/network.ts';
import type { Stack } from '../stack/objects.ts';
import type { Project, VolumeRequest } from '../stack/project.ts';

export const keepPolicy = { name: 'helm.sh/resource-policy', value: 'keep' };

export function claimManifest(
  project: Pick<Project, 'names'>,
  labels: Record<string, string>,
  claim: VolumeRequest,
): Stack['PersistentVolumeClaim'][number] {
  return {
    // Helm and Argo CD then leave the claim alone, also if it was theirs.
    metadata: { ...metadata(project.names, claim.name, labels), annotations: { [keepPolicy.name]: keepPolicy.value } },
    spec: {
      accessModes: ['ReadWriteOnce'],
      storageClassName: claim.storageClassName,
      resources: { requests: { storage: String(claim.size) } },
    },
  };
}
