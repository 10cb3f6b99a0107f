import type { Kind, KubeObject, ManifestMetadata, Run } from '@trimtab/reconcile-kit';
import type { DatabaseSpec, SupabaseDatabase } from '../api/supabase-database.ts';
import type { OperatorContext } from '../operator/context.ts';

export interface MembersContext {
  run: Run<SupabaseDatabase>;
  operator: Pick<OperatorContext, 'namespace' | 'references' | 'podsOf'>;
  spec: DatabaseSpec;
  /** Asked about an object that has one of our names. It may be a released project's, or a restored copy. */
  adopt?: (existing: KubeObject) => boolean;
}

export function applyChild<Child extends KubeObject, Manifest extends { metadata: ManifestMetadata }>(
  { run, adopt = () => false }: MembersContext,
  kind: Kind<Child, Manifest>,
  manifest: NoInfer<Manifest>,
): Promise<Child> {
  return run.apply(kind, manifest, { adopt });
}
