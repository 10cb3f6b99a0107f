import { kinds, type Informer, type Manager, type ObjectOf } from '@trimtab/reconcile-kit';
import { SupabaseBackup } from '../api/supabase-backup.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import type { Settings } from '../settings.ts';
import { instanceLabel, managedBy, type Names } from '../stack/layout.ts';
import { renderStack } from '../stack/render.ts';
import type { Pod } from './health.ts';
import { publishedHosts } from './hosts.ts';
import { InstanceMetrics } from './metrics.ts';
import { ReferenceReader } from './references.ts';
import { Reservations } from './reservations.ts';

/** What runs read beside their own object and its children. */
export interface OperatorContext {
  settings: Settings;
  /** The operator's own. */
  namespace: string;
  /** Tests of an upgrade put another version's in its place. */
  render: typeof renderStack;
  reservations: Reservations<SupabaseInstance>;
  references: ReferenceReader;
  metrics: InstanceMetrics;
  instances: Informer<SupabaseInstance>;
  backups: Informer<SupabaseBackup>;
  pods: Informer<Pod>;
  storageClasses: Informer<ObjectOf<typeof kinds.StorageClass>>;
  /** A project's pods in its namespace that have not ended. */
  podsOf: (names: Names) => Pod[];
  /** The instances whose status has this host. */
  publishersOf: (host: string) => SupabaseInstance[];
  podsOwnedBy: (uid: string) => Pod[];
  /** The backups of this very instance, oldest first, but for those that are being deleted. */
  backupsOf: (instanceUid: string) => SupabaseBackup[];
}

export const projectOfPod = ({ metadata }: Pod): string => metadata.labels?.[instanceLabel] ?? '';

export function operatorContextOf(manager: Manager, settings: Settings): OperatorContext {
  const pods = manager.informer(kinds.Pod, {
    labelSelector: { matchLabels: managedBy },
    trim: (pod) => ({ ...pod, spec: undefined }),
  });
  const podsOfProject = pods.index((pod) => [projectOfPod(pod)]);
  const instances = manager.informer(SupabaseInstance);
  const backups = manager.informer(SupabaseBackup);
  const backupsOf = backups.index(({ metadata, spec, status }) =>
    metadata.deletionTimestamp ? [] : [status?.instanceUid ?? spec.instanceRef.uid ?? ''],
  );
  const ageOf = ({ metadata, status }: SupabaseBackup): string =>
    `${status?.startTime ?? metadata.creationTimestamp} ${metadata.name}`;
  return {
    settings,
    namespace: manager.namespace,
    render: renderStack,
    reservations: new Reservations(manager, instances),
    references: new ReferenceReader(manager),
    metrics: new InstanceMetrics(manager.meter),
    instances,
    publishersOf: instances.index(({ status }) => publishedHosts(status)),
    backups,
    pods,
    storageClasses: manager.informer(kinds.StorageClass),
    podsOf: ({ project, namespace }) =>
      podsOfProject(project)
        .filter(
          ({ metadata, status }) =>
            metadata.namespace === namespace && status?.phase !== 'Succeeded' && status?.phase !== 'Failed',
        )
        .sort((one, other) => one.metadata.name.localeCompare(other.metadata.name)),
    podsOwnedBy: pods.index(({ metadata }) => (metadata.ownerReferences ?? []).map(({ uid }) => uid)),
    backupsOf: (uid) => backupsOf(uid).toSorted((one, other) => ageOf(one).localeCompare(ageOf(other))),
  };
}
