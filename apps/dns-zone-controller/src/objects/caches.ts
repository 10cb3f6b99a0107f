import { keyOf, kinds, type Informer, type Manager, type ObjectRef } from '@trimtab/reconcile-kit';
import { ancestorsOf, type DomainName } from '@trimtab/zone-data/names';
import type { RecordType } from '@trimtab/zone-data/specs';
import { recordKinds, recordTypes, type DnsRecord } from '../api/records.ts';
import {
  Bind9Cluster,
  Bind9Instance,
  ClusterBind9Provider,
  type Cluster,
  type Instance,
  type Provider,
} from '../api/servers.ts';
import { DNSZone, type Zone } from '../api/zone.ts';
import { instanceOf, SERVER_LABELS, type Pod } from './pods.ts';
import { apexOf } from './selection.ts';

interface RecordCache {
  readonly informer: Informer<DnsRecord>;
  readonly inNamespace: (namespace: string) => DnsRecord[];
}

/** The informers and indexes that more than one feature reads. Nothing runs until all of them have synced. */
export interface Caches {
  readonly providers: Informer<Provider>;
  readonly clusters: Informer<Cluster>;
  readonly instances: Informer<Instance>;
  readonly zones: Informer<Zone>;
  readonly pods: Informer<Pod>;
  readonly records: Record<RecordType, RecordCache>;
  readonly zonesIn: (namespace: string) => Zone[];
  readonly zonesNamed: (name: DomainName) => Zone[];
  readonly zonesBelow: (name: DomainName) => Zone[];
  readonly podsOf: (instance: ObjectRef) => Pod[];
}

export function namespaceOf({ metadata }: { metadata: ObjectRef }): string {
  return metadata.namespace ?? '';
}

export function createCaches(manager: Manager): Caches {
  const zones = manager.informer(DNSZone);
  const pods = manager.informer(kinds.Pod, { labelSelector: { matchLabels: SERVER_LABELS } });
  const podsByInstance = pods.index((pod) => [keyOf(instanceOf(pod))]);
  const records = recordTypes.map((type): [RecordType, RecordCache] => {
    const informer = manager.informer(recordKinds[type]);
    return [type, { informer, inNamespace: informer.index((record) => [namespaceOf(record)]) }];
  });
  return {
    providers: manager.informer(ClusterBind9Provider),
    clusters: manager.informer(Bind9Cluster),
    instances: manager.informer(Bind9Instance),
    zones,
    pods,
    records: Object.fromEntries(records) as Caches['records'],
    zonesIn: zones.index((zone) => [namespaceOf(zone)]),
    zonesNamed: zones.index((zone) => [apexOf(zone).apex?.name ?? '']),
    zonesBelow: zones.index((zone) => [...ancestorsOf(apexOf(zone).apex?.name ?? '')]),
    podsOf: (instance) => podsByInstance(keyOf(instance)),
  };
}
