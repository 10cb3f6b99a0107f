import { kinds, sameJson, type Manager, type Run } from '@trimtab/reconcile-kit';
import { projectLabel, projectNamespaceLabel, projectRefOf } from '../api/project-labels.ts';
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

/** While its instance exists, a backup belongs to the same team. Afterwards it stays with the last. */
async function labelByTeam(
  backup: SupabaseBackup,
  run: Run<SupabaseBackup>,
  { instances }: OperatorContext,
): Promise<void> {
  const { name, uid = run.status.instanceUid } = backup.spec.instanceRef;
  const instance = instances.get({ name });
  if (!instance || instance.metadata.uid !== (uid ?? instance.metadata.uid)) return;
  const project = projectRefOf(instance);
  if (sameJson(project, projectRefOf(backup))) return;
  const labels = { [projectNamespaceLabel]: project?.namespace ?? null, [projectLabel]: project?.name ?? null };
  await run.client.patch(SupabaseBackup, backup.metadata, { metadata: { uid: backup.metadata.uid, labels } });
}

export function controlBackups(manager: Manager, operator: OperatorContext): void {
  const controller = manager.control({
    kind: SupabaseBackup,
    namedInMetrics: false,
    owns: [kinds.Job, kinds.Secret],
    async reconcile(backup, run) {
      await labelByInstance(backup, run, operator);
      await labelByTeam(backup, run, operator);
      return takeBackup(backup, run, operator);
    },
    finalizer: {
      name: 'supacontrol.qubitquilt.com/stored-copy',
      cleanUp: (backup, run) => deleteBackup(backup, run, operator),
    },
    shardKey: ({ spec }) => spec.instanceRef.name,
    tenantOf: (backup) => projectRefOf(backup)?.namespace,
  });
  const unfinishedOf = controller.informer.index(({ metadata, status }) =>
    status?.projectName && (metadata.deletionTimestamp || !status.completionTime) ? [status.projectName] : [],
  );
  controller.watch(operator.instances, ({ metadata }, { object, previous }) =>
    previous && !sameJson(projectRefOf(previous), projectRefOf(object))
      ? operator.backupsOf(metadata.uid).map((backup) => backup.metadata)
      : [],
  );
  controller.watch(operator.pods, (pod) => unfinishedOf(projectOfPod(pod)).map(({ metadata }) => metadata));
}
