import type { ResourceDefinition } from '@trimtab/reconcile-kit';
import { recordKinds } from './records.ts';
import { Bind9Cluster, Bind9Instance, ClusterBind9Provider } from './servers.ts';
import { DNSZone } from './zone.ts';

export const resources: ResourceDefinition[] = [
  ClusterBind9Provider,
  Bind9Cluster,
  Bind9Instance,
  DNSZone,
  ...Object.values(recordKinds),
];
