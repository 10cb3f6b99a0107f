import { kinds, type Manager, type Run } from '@trimtab/reconcile-kit';
import { SupabaseBackup } from '../api/supabase-backup.ts';
import { projectOfPod, type OperatorContext } from '../operator/context.ts';
import { instanceLabel } from '../stack/layout.ts';
import { deleteBackup } from './delete-backup.ts';
import { takeBackup } from './take-backup.ts';

/** The operator labels the backups that it asks for. This gives the same label to those that were made by hand. */
async function labelByInstance(
  { metadata, spec, status }: SupabaseBackup,
  run: Run<SupabaseBackup>,
  { instances }: OperatorContext,
): Promise<void> {
  const project = status?.projectName ?? instances.get({ name: spec.instanceRef.name })?.spec.projectName;
  if (project === undefined || metadata.labels?.[instanceLabel] !== undefined) return;
  await run.client.patch(SupabaseBackup, metadata, { metadata: { labels: { [instanceLabel]: project } } });
}

export function controlBackups(manager: Manager, operator: OperatorContext): void {
  const controller = manager.control({
    kind: SupabaseBackup,
    namedInMetrics: false,
    owns: [kinds.Job, kinds.Secret],
    async reconcile(backup, run) {
      await labelByInstance(backup, run, operator);
      return takeBackup(backup, run, operator);
    },
    finalizer: {
      name: 'supacontrol.qubitquilt.com/stored-copy',
      cleanUp: (backup, run) => deleteBackup(backup, run, operator),
    },
    shardKey: ({ spec }) => spec.instanceRef.name,
  });
  const unfinishedOf = controller.informer.index(({ metadata, status }) =>
    status?.projectName && (metadata.deletionTimestamp || !status.completionTime) ? [status.projectName] : [],
  );
  controller.watch(operator.pods, (pod) => unfinishedOf(projectOfPod(pod)).map(({ metadata }) => metadata));
}
