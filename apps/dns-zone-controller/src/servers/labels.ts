import { GROUP } from '@trimtab/zone-data/specs';
import { INSTANCE_LABEL, SERVER_LABELS } from '../objects/pods.ts';

export const CLUSTER_LABEL = `${GROUP}/cluster`;
export const ROLE_LABEL = `${GROUP}/role`;
export const MANAGED_BY_LABEL = `${GROUP}/managed-by`;

/** Selects an instance's pods. A Deployment's selector cannot change, so this depends on the name alone. */
export function podSelector(name: string): Record<string, string> {
  return { app: 'bind9', instance: name };
}

type Labelled = Record<'name' | 'role' | 'managedBy', string> & { cluster: string | undefined };

export function workloadLabels({ name, role, cluster, managedBy }: Labelled): Record<string, string> {
  return {
    ...SERVER_LABELS,
    ...podSelector(name),
    [INSTANCE_LABEL]: name,
    'app.kubernetes.io/managed-by': managedBy,
    [ROLE_LABEL]: role,
    ...(cluster !== undefined && { [CLUSTER_LABEL]: cluster }),
  };
}
