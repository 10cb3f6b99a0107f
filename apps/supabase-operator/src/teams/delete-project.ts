import { done, findCondition, kinds, ownerUidOf, wait, type Kind, type Outcome } from '@trimtab/reconcile-kit';
import { belongsTo } from '../api/project-labels.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { SupabaseProject } from '../api/supabase-project.ts';
import { isKindRemoved } from '../backups/release-store.ts';
import { inTeamsTerms } from '../operator/teams-terms.ts';
import { revokeAccess } from './access.ts';
import type { ProjectContext } from './context.ts';
import { instanceName } from './own-instance.ts';
import { mirrorStatus } from './report.ts';

/** The instance's own finalizer takes the last backup. Of the spec, only `backup.finalBackup` is read. */
export async function deleteProject(context: ProjectContext): Promise<Outcome> {
  const { project, run, operator } = context;
  // Removing the CRD deletes every project, and is no reason to delete their data.
  if (await isKindRemoved(run.client, SupabaseProject)) return done();
  const name = instanceName(context);
  run.read(operator.instances, { name });
  const live = await run.client.find(SupabaseInstance, { name });
  if (!live) {
    // These are left where the instance's namespace outlives it.
    for (const kind of [kinds.Secret, kinds.ConfigMap, kinds.RoleBinding] as Kind[])
      for (const { metadata } of run.children(kind)) await run.remove(kind, metadata);
    return done();
  }
  if (!belongsTo(live, project.metadata) || ownerUidOf(live) !== project.metadata.uid) {
    await revokeAccess(context);
    return done();
  }

  const { metadata, spec } = live;
  const finalBackup = project.spec.backup?.finalBackup;
  if (typeof finalBackup === 'boolean' && finalBackup !== spec.backup?.finalBackup) {
    await run.checkpoint('SetFinalBackup');
    await run.client.patch(SupabaseInstance, metadata, {
      metadata: { uid: metadata.uid },
      spec: { backup: { finalBackup } },
    });
  }
  if (!metadata.deletionTimestamp) await run.client.delete(SupabaseInstance, metadata, { uid: metadata.uid });
  mirrorStatus(context, live);
  const { reason = 'Deleting', message = 'The instance is being deleted.' } =
    (live.status?.phase === 'Deleting' ? findCondition(live, 'Ready') : undefined) ?? {};
  return wait(reason, inTeamsTerms(message, live, operator));
}
