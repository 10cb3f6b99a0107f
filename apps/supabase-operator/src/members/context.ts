import type { KubeObject, Run } from '@trimtab/reconcile-kit';
import type { DatabaseSpec, SupabaseDatabase } from '../api/supabase-database.ts';
import type { OperatorContext } from '../operator/context.ts';

export interface MembersContext {
  run: Run<SupabaseDatabase>;
  operator: Pick<OperatorContext, 'namespace' | 'references' | 'podsOf'>;
  spec: DatabaseSpec;
  /** Asked about an object that has one of our names. A released project's Services belong to its instance. */
  adopt?: (existing: KubeObject) => boolean;
}
