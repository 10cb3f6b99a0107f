import { projectRefOf } from '../api/project-labels.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { namesOf } from '../stack/layout.ts';
import type { OperatorContext } from './context.ts';

/** Whose Secret or ConfigMap an instance has a copy of. */
export type Origin = 'team' | 'class';

/** A project's name has no dot, so a team can name neither the class's copies nor any object of the operator's. */
export const copyPrefix = (projectName: string, origin: Origin): string => `${projectName}.${origin}.`;

/** A message about an instance, with the objects and commands that its team has in place of the administrator's. */
export function inTeamsTerms(
  message: string,
  instance: SupabaseInstance,
  operator: Pick<OperatorContext, 'namespace'>,
): string {
  const project = projectRefOf(instance);
  if (!project) return message;
  const { name } = instance.metadata;
  const { namespace, project: projectName } = namesOf(instance.spec);
  return message
    .replaceAll(`${namespace}/${copyPrefix(projectName, 'team')}`, `${project.namespace}/`)
    .replaceAll(`${namespace}/${copyPrefix(projectName, 'class')}`, `${operator.namespace}/`)
    .replaceAll(`supabaseinstance ${name} `, `--namespace ${project.namespace} supabaseproject ${project.name} `)
    .replaceAll(`SupabaseInstance ${name}`, `SupabaseProject ${project.name}`)
    .replaceAll(/(belongs to|stopped at) SupabaseInstance [\w.-]*\w/g, '$1 another project')
    .replaceAll(/\bSupabaseBackup\b/g, 'SupabaseProjectBackup');
}
