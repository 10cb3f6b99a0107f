import type { kinds, ManifestOf, ObjectOf } from '@trimtab/reconcile-kit';

export const stackKinds = [
  'Secret',
  'ConfigMap',
  'PersistentVolumeClaim',
  'Service',
  'NetworkPolicy',
  'Ingress',
  'StatefulSet',
  'Job',
  'Deployment',
] as const;

export type StackKind = (typeof stackKinds)[number];

/** An instance's objects, but for its namespace and its keys. */
export type Stack = { [K in StackKind]: ManifestOf<(typeof kinds)[K]>[] };

/** The stack's objects as the API server has them. */
export type LiveStack = { [K in StackKind]: ObjectOf<(typeof kinds)[K]>[] };

export type Pod = ObjectOf<typeof kinds.Pod>;
export type PersistentVolumeClaim = ObjectOf<typeof kinds.PersistentVolumeClaim>;
