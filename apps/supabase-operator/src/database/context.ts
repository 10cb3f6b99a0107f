import type { Run } from '@trimtab/reconcile-kit';
import type { SupabaseDatabase } from '../api/supabase-database.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { OperatorContext } from '../operator/context.ts';
import type { Names } from '../stack/layout.ts';

export interface DatabaseContext {
  database: SupabaseDatabase;
  /** Only for what is asked of others in its name: backups, the sources of a restore, and metrics. */
  instance: SupabaseInstance;
  names: Names;
  run: Run<SupabaseDatabase>;
  operator: OperatorContext;
}
