import type { KeyedLimit } from '@trimtab/controller-host';
import type { Informer, Run } from '@trimtab/reconcile-kit';
import type { SupabaseClass } from '../api/supabase-class.ts';
import type { SupabaseProject } from '../api/supabase-project.ts';
import type { OperatorContext } from '../operator/context.ts';
import type { Roles } from './roles.ts';

/** What the controllers of the teams' kinds read, beside what all of the operator's do. */
export interface Teams {
  classes: Informer<SupabaseClass>;
  namespaces: Informer;
  roles: Roles;
  /** The projects of a namespace are admitted one at a time, so that each counts the others. */
  admissions: KeyedLimit;
}

export interface ProjectContext {
  project: SupabaseProject;
  run: Run<SupabaseProject>;
  operator: OperatorContext;
  teams: Teams;
}

export const namespaceOf = ({ metadata }: Pick<SupabaseProject, 'metadata'>): string => metadata.namespace ?? '';
