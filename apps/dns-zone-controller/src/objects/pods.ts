// What tells a BIND pod, its instance and its state.
import type { kinds, KubeObject, ObjectOf, ObjectRef } from '@trimtab/reconcile-kit';
import { GROUP } from '@trimtab/zone-data/specs';
import { isLive } from './selection.ts';

export type Pod = ObjectOf<typeof kinds.Pod>;

export const DNS_PORT = 5353;
/** The pod condition that the controller sets once the pod serves its zones. */
export const ZONES_LOADED = `${GROUP}/zones-loaded`;

export const INSTANCE_LABEL = 'app.kubernetes.io/instance';
export const PART_OF_BINDY = { 'app.kubernetes.io/part-of': 'bindy' };

/** What every BIND pod carries. */
export const SERVER_LABELS = {
  ...PART_OF_BINDY,
  'app.kubernetes.io/name': 'bind9',
  'app.kubernetes.io/component': 'dns-server',
};

export function instanceOf({ metadata }: KubeObject): ObjectRef {
  return { namespace: metadata.namespace, name: metadata.labels?.[INSTANCE_LABEL] ?? '' };
}

/** The name of the TSIG key with which an instance's pods and the controller sign what they say to each other. */
export function transferKeyName({ name, namespace }: { name: string; namespace?: string | undefined }): string {
  return `${name}.${namespace ?? ''}.transfer`;
}

export function hasCondition(pod: Pod, type: string): boolean {
  return pod.status?.conditions?.some((condition) => condition.type === type && condition.status === 'True') ?? false;
}

/** Whether the pod is in its Service. */
export function isServing(pod: Pod): boolean {
  return isLive(pod) && hasCondition(pod, 'Ready');
}
