import { wait, type Manager, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { SupabaseArchive } from '../api/supabase-archive.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { locationOf } from '../backups/stores.ts';
import { projectOfPod, type OperatorContext } from '../operator/context.ts';
import { componentLabel } from '../stack/layout.ts';
import { closeArchive, deleteArchive } from './close-archive.ts';
import { keepArchive } from './keep-archive.ts';
import { serverKinds } from './server.ts';

async function reconcile(
  archive: SupabaseArchive,
  run: Run<SupabaseArchive>,
  operator: OperatorContext,
): Promise<Outcome> {
  const { instanceRef, store, mode } = archive.spec;
  run.status.location = locationOf(store);
  const named = run.read(operator.instances, { name: instanceRef.name });
  const instance = named?.metadata.uid === instanceRef.uid ? named : undefined;
  if (instance && mode !== 'Replaced') return keepArchive(archive, instance, run, operator);
  // Closing cannot be undone, so the cache's word is not enough.
  const live = instance || run.status.closedAt ? undefined : await run.client.find(SupabaseInstance, instanceRef);
  if (live?.metadata.uid === instanceRef.uid) return wait('Starting', 'The instance is not in the cache yet.');
  return closeArchive(archive, !instance, run, operator);
}

export function controlArchives(manager: Manager, operator: OperatorContext): void {
  const controller = manager.control({
    kind: SupabaseArchive,
    // Its instance reports on it.
    namedInMetrics: false,
    owns: serverKinds,
    reconcile: (archive, run) => reconcile(archive, run, operator),
    finalizer: {
      name: 'supacontrol.qubitquilt.com/stored-copy',
      cleanUp: (archive, run) => deleteArchive(archive, run, operator),
    },
    shardKey: ({ spec }) => spec.projectName,
  });
  const ofProject = controller.informer.index(({ spec }) => [spec.projectName]);
  controller
    .watch(operator.pods, (pod) =>
      pod.metadata.labels?.[componentLabel] === 'archive'
        ? ofProject(projectOfPod(pod)).map(({ metadata }) => metadata)
        : [],
    )
    .watch(operator.backups, ({ spec }) => operator.archivesOf(spec.instanceRef.name).map(({ metadata }) => metadata));
}
