import { keyOf, kinds, ownerKeyOf, Reservations, type KubeObject, type Manager } from '@trimtab/reconcile-kit';
import { projectBackupName, projectRefOf } from '../api/project-labels.ts';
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

function projectKeys(instance: SupabaseInstance): string[] {
  const project = projectRefOf(instance);
  return project ? [keyOf(project)] : [];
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
  // A project's key has a slash, so it is never an instance's name.
  const restoresOf = restores.index(({ metadata: { namespace }, spec: { instanceRef, projectRef } }) => {
    if (projectRef) return [keyOf({ namespace, name: projectRef.name })];
    return instanceRef && namespace === manager.namespace ? [instanceRef.name] : [];
  });
  const instancesOfProject = instances.index(projectKeys);
  const teamBackups = backups.index((backup) => {
    const { namespace } = projectRefOf(backup) ?? {};
    return namespace === undefined ? [] : [namespace, keyOf({ namespace, name: projectBackupName(backup) })];
  });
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
    restoresOf: (instance) => [instance.metadata.name, ...projectKeys(instance)].flatMap(restoresOf).toSorted(byAge),
    instanceOfProject(project) {
      const labelled = instancesOfProject(keyOf(project)).toSorted(byAge);
      return labelled.find((instance) => ownerKeyOf(instance) === keyOf(project)) ?? labelled[0];
    },
    backupsOfTeam: teamBackups,
    teamBackup: (ref) => teamBackups(keyOf(ref)).toSorted(byAge)[0],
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
