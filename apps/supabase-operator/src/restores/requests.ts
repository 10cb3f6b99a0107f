import type { RestoreRequest } from '../api/supabase-database.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { SupabaseRestore } from '../api/supabase-restore.ts';
import type { OperatorContext } from '../operator/context.ts';

export function instanceNameOf({ metadata, spec }: SupabaseRestore, operator: OperatorContext): string | undefined {
  const { instanceRef, projectRef } = spec;
  const ofProject = projectRef && operator.instanceOfProject({ namespace: metadata.namespace, name: projectRef.name });
  return instanceRef?.name ?? ofProject?.metadata.name;
}

/** The unfinished restore whose turn it is. One that has begun keeps it, and otherwise the oldest has it. */
export function restoreInTurn(instance: SupabaseInstance, operator: OperatorContext): SupabaseRestore | undefined {
  const { metadata, status } = instance;
  const unfinished = operator
    .restoresOf(instance)
    .filter(
      (restore) => !restore.status?.completionTime && (restore.status?.instanceUid ?? metadata.uid) === metadata.uid,
    );
  return (
    unfinished.find((restore) => restore.metadata.uid === status?.database?.lastRestore?.id) ??
    unfinished.find((restore) => restore.status?.phase === 'Restoring') ??
    unfinished[0]
  );
}

/** What the instance's database is to be filled from now, if anything. */
export function pendingRestore(instance: SupabaseInstance, operator: OperatorContext): RestoreRequest | undefined {
  const restore = restoreInTurn(instance, operator);
  if (restore?.status?.phase !== 'Restoring') return undefined;
  const { metadata, spec, status } = restore;
  return {
    id: metadata.uid,
    source: status.plan
      ? { type: 'archive', plan: status.plan }
      : { type: 'backup', name: status.backupName ?? '', encryptionKeySecretRef: spec.encryptionKeySecretRef },
  };
}
