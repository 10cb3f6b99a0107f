import { kinds, Reservations, type KubeObject, type Manager } from '@trimtab/reconcile-kit';
import { SupabaseArchive } from '../api/supabase-archive.ts';
import { SupabaseBackup } from '../api/supabase-backup.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { SupabaseRestore } from '../api/supabase-restore.ts';
import { projectOfPod, type OperatorContext } from '../operator/context.ts';
import { InstanceMetrics } from '../operator/metrics.ts';
import { ReferenceReader } from '../operator/references.ts';
import { renderStack } from '../render/render.ts';
import type { Settings } from '../settings.ts';
import { managedBy } from '../stack/layout.ts';
import { publishedHosts } from './hosts.ts';

function byAge({ metadata: one }: KubeObject, { metadata: other }: KubeObject): number {
  return (
    one.creationTimestamp.localeCompare(other.creationTimestamp) ||
    one.name.localeCompare(other.name, 'en', { numeric: true })
  );
}

export function operatorContextOf(manager: Manager, settings: Settings): OperatorContext {
  const pods = manager.informer(kinds.Pod, {
    labelSelector: { matchLabels: managedBy },
    trim: (pod) => ({ ...pod, spec: { containers: [], nodeName: pod.spec?.nodeName } }),
  });
  const podsOfProject = pods.index((pod) => [projectOfPod(pod)]);
  const instances = manager.informer(SupabaseInstance);
  const backups = manager.informer(SupabaseBackup);
  const backupsOf = backups.index(({ metadata, spec, status }) =>
    metadata.deletionTimestamp ? [] : [status?.instanceUid ?? spec.instanceRef.uid ?? ''],
  );
  const ageOf = ({ metadata, status }: SupabaseBackup): string =>
    `${status?.startTime ?? metadata.creationTimestamp} ${metadata.name}`;
  const [archives, restores] = [manager.informer(SupabaseArchive), manager.informer(SupabaseRestore)];
  const archivesOf = archives.index(({ spec }) => [spec.instanceRef.name]);
  const restoresOf = restores.index(({ metadata, spec }) =>
    metadata.namespace === manager.namespace ? [spec.instanceRef.name] : [],
  );
  return {
    settings,
    namespace: manager.namespace,
    render: renderStack,
    reservations: new Reservations(manager, instances),
    references: new ReferenceReader(manager),
    metrics: new InstanceMetrics(manager.meter, manager.clock),
    instances,
    publishersOf: instances.index(({ status }) => publishedHosts(status)),
    backups,
    archives,
    archivesOf: (name) => archivesOf(name).toSorted(byAge),
    restores,
    restoresOf: (name) => restoresOf(name).toSorted(byAge),
    pods,
    podsOfProject,
    nodes: manager.informer(kinds.Node, {
      trim: ({ apiVersion, kind, metadata: { name, uid, resourceVersion, creationTimestamp }, spec }) => ({
        ...{ apiVersion, kind, metadata: { name, uid, resourceVersion, creationTimestamp } },
        spec: { unschedulable: spec?.unschedulable },
      }),
    }),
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
