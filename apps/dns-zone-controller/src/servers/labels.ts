import type { KubeObject, ObjectRef } from '@trimtab/reconcile-kit';
import { GROUP } from '../api/group.ts';
import type { InstanceSettings } from './instance-settings.ts';

export const CLUSTER_LABEL = `${GROUP}/cluster`;
export const ROLE_LABEL = `${GROUP}/role`;
export const MANAGED_BY_LABEL = `${GROUP}/managed-by`;
const INSTANCE_LABEL = 'app.kubernetes.io/instance';
export const PART_OF_BINDY = { 'app.kubernetes.io/part-of': 'bindy' };

/** What every BIND pod carries. */
export const SERVER_LABELS = {
  ...PART_OF_BINDY,
  'app.kubernetes.io/name': 'bind9',
  'app.kubernetes.io/component': 'dns-server',
};

/** Selects an instance's pods. A Deployment's selector cannot change, so this depends on the name alone. */
export function podSelector(name: string): Record<string, string> {
  return { app: 'bind9', instance: name };
}

export function workloadLabels({ name, role, cluster, managedBy }: InstanceSettings): Record<string, string> {
  return {
    ...SERVER_LABELS,
    ...podSelector(name),
    [INSTANCE_LABEL]: name,
    'app.kubernetes.io/managed-by': managedBy,
    [ROLE_LABEL]: role,
    ...(cluster !== undefined && { [CLUSTER_LABEL]: cluster }),
  };
}

export function instanceOf({ metadata }: KubeObject): ObjectRef {
  return { namespace: metadata.namespace, name: metadata.labels?.[INSTANCE_LABEL] ?? '' };
}
