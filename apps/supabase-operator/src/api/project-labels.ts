// These labels alone say which team an instance or a backup belongs to. Both kinds are cluster-scoped, so no team can
// write them, and they outlive the team's namespace.
import type { KubeObject, ObjectRef } from '@trimtab/reconcile-kit';

export const projectNamespaceLabel = 'supacontrol.io/project-namespace';
export const projectLabel = 'supacontrol.io/project';
export const classLabel = 'supacontrol.io/class';

/** On a SupabaseBackup that a team asked for: the name of its SupabaseProjectBackup. */
export const projectBackupAnnotation = 'supacontrol.io/project-backup';

type Labelled = Pick<KubeObject, 'metadata'>;

export interface ProjectRef {
  namespace: string;
  name: string;
}

export function projectRefOf({ metadata: { labels = {} } }: Labelled): ProjectRef | undefined {
  const { [projectNamespaceLabel]: namespace, [projectLabel]: name } = labels;
  return namespace && name ? { namespace, name } : undefined;
}

export function labelsOfProject(project: ObjectRef | undefined): Record<string, string> {
  return project ? { [projectNamespaceLabel]: project.namespace ?? '', [projectLabel]: project.name } : {};
}

export function belongsTo(object: Labelled, project: ObjectRef): boolean {
  const owner = projectRefOf(object);
  return owner !== undefined && owner.namespace === project.namespace && owner.name === project.name;
}

/** What its team calls a SupabaseBackup. */
export function projectBackupName({ metadata }: Labelled): string {
  return metadata.annotations?.[projectBackupAnnotation] ?? metadata.name;
}
