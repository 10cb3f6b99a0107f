import type { AppContext } from '@trimtab/controller-host';
import { dateOf, isFailing, kinds, refOf, sameJson } from '@trimtab/reconcile-kit';
import { projectRefOf } from '../api/project-labels.ts';
import { SupabaseDatabase } from '../api/supabase-database.ts';
import { deletionSpec, SupabaseInstance, type InstanceStatus } from '../api/supabase-instance.ts';
import { archiveFigures } from '../archive/report-archive.ts';
import { backupFigures } from '../backups/reconcile-backups.ts';
import { isNews } from '../database/controller.ts';
import { availabilityFigures } from '../members/availability.ts';
import { Migrator } from '../migrations/migrator.ts';
import { projectOfPod, type OperatorContext } from '../operator/context.ts';
import { instanceNameOf } from '../restores/requests.ts';
import { stackKinds } from '../stack/objects.ts';
import { isInLine, updateFigures } from '../updates/rollout.ts';
import { cleanUp } from './clean-up.ts';
import { reconcile } from './reconcile.ts';
import { summarize } from './report.ts';

function credentialsOf({ spec, status = {} }: SupabaseInstance): unknown {
  const { credentialsSecretRef, exportedKeys, credentialsVersion }: InstanceStatus = status;
  return [spec.exportCredentialsTo, credentialsSecretRef, exportedKeys, credentialsVersion];
}

export function controlInstances({ manager, events, settings }: AppContext<unknown>, operator: OperatorContext): void {
  // With `shardCache`, the controller's own cache has only this replica's share, but `instances` has all.
  const { instances, metrics, pods, backups, reservations } = operator;
  const migrator: Migrator = new Migrator(manager, settings, (instance) => controller.wake(instance));
  const controller = manager.control({
    kind: SupabaseInstance,
    owns: [kinds.Namespace, SupabaseDatabase, ...stackKinds.map((kind) => kinds[kind])],
    reconcile: metrics.measured((instance, run) => reconcile({ instance, run, operator }, migrator)),
    finalizer: {
      name: 'supacontrol.qubitquilt.com/finalizer',
      cleanUp: (instance, run) => cleanUp({ instance, run, operator }),
      // A mistake in any other field holds up only the last backup, which checks the whole spec.
      cleanUpInvalid: (instance, run) =>
        deletionSpec.safeParse(instance.spec).success
          ? cleanUp({ instance: instance as SupabaseInstance, run, operator })
          : undefined,
    },
    shardKey: ({ spec }) => spec.projectName,
    tenantOf: (instance) => projectRefOf(instance)?.namespace,
    shardCache: operator.settings.SHARD_CACHE,
    summarize,
    onStatusWritten(after, before) {
      metrics.noteStatus(after, before);
      if (!sameJson(after.status?.endpoints ?? [], before.status?.endpoints ?? []))
        events.publish('endpoints.changed', after);
      // A new generation may have changed who may export the keys.
      const isNewSpec = after.status?.observedGeneration !== before.status?.observedGeneration;
      const changed = !sameJson(credentialsOf(after), credentialsOf(before));
      if (after.status?.credentialsSecretRef && (changed || isNewSpec)) events.publish('credentials.changed', after);
    },
  });

  metrics.observe(instances, () => manager.leading);
  metrics.observeFigures(instances, (instance) =>
    manager.leading
      ? [
          ...backupFigures(instance, operator, dateOf(manager.clock)),
          ...updateFigures(instance),
          ...availabilityFigures(instance, operator),
          ...archiveFigures(instance),
        ]
      : [],
  );
  instances.onChange(({ type, object }) => {
    if (type === 'deleted' || object.metadata.deletionTimestamp) migrator.cancel(object);
  });
  instances.onChange(({ type, object, previous }) => {
    // DNS also selects instances by their labels, whose change writes no status.
    const relabelled = previous && !sameJson(previous.metadata.labels, object.metadata.labels);
    if (!manager.leading || (type !== 'deleted' && !relabelled)) return;
    events.publish('endpoints.changed', object);
    if (type === 'deleted') events.publish('credentials.changed', object);
  });

  const instancesOf = instances.index(({ spec }) => [spec.projectName]);
  const inLine = instances.index((instance) => (isInLine(instance) ? ['in line'] : []));
  controller
    .watch(instances, (_, { object, previous }) =>
      previous && isFailing(previous) !== isFailing(object) ? inLine('in line').map(({ metadata }) => metadata) : [],
    )
    .watch(reservations.leases, ({ spec }) => [refOf(spec?.holderIdentity ?? '')])
    .watch(pods, (pod, change) =>
      isNews(change) ? instancesOf(projectOfPod(pod)).map(({ metadata }) => metadata) : [],
    )
    .watch(operator.archives, ({ spec }) => [{ name: spec.instanceRef.name }])
    .watch(operator.restores, (restore) => [{ name: instanceNameOf(restore, operator) ?? '' }])
    .watch(backups, ({ spec }) => [{ name: spec.instanceRef.name }]);
}
