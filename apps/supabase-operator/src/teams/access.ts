// A project's pods are not in the team's namespace. Whoever has a right over the project there is given the matching right
// over its pods, so that `kubectl logs` and `kubectl port-forward` work with no program of ours in between.
import { kinds, marks, ownerUidOf } from '@trimtab/reconcile-kit';
import { belongsTo } from '../api/project-labels.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { SupabaseProject } from '../api/supabase-project.ts';
import { namesOf } from '../stack/layout.ts';
import { namespaceOf, type ProjectContext } from './context.ts';
import { isOfAProject } from './copies.ts';

/** The chart ships these ClusterRoles, and the operator may bind them. The subresources exist only in RBAC rules. */
const grants = [
  { role: 'trimtab-project-logs', verb: 'get', subresource: 'log' },
  { role: 'trimtab-project-tunnel', verb: 'create', subresource: 'portforward' },
];

/** Returns what the team cannot have. */
export async function grantAccess(
  { project, run, teams }: ProjectContext,
  { spec }: SupabaseInstance,
): Promise<string[]> {
  const { namespace, labels } = namesOf(spec);
  if (spec.adopt?.namespace !== undefined)
    return [`logs and tunnels are not granted, because other pods may share the namespace ${namespace}`];
  const { group, plural: resource } = SupabaseProject;
  const target = { group, resource, namespace: namespaceOf(project), name: project.metadata.name };
  for (const { role, ...right } of grants) {
    const subjects = teams.roles.subjectsWith({ ...target, ...right });
    const binding = {
      metadata: { namespace, name: role, labels },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role },
      subjects: subjects.length > 0 ? subjects : undefined,
    };
    await run.apply(kinds.RoleBinding, binding, { retain: true, adopt: isOfAProject });
  }
  return [];
}

/** The team could still push SQL to an instance that was taken from it, and its pods could still connect. */
async function leaveInstance({ project, run }: ProjectContext, { metadata, spec }: SupabaseInstance): Promise<void> {
  const namespace = namespaceOf(project);
  const allowFrom = spec.database?.allowFrom?.filter((name) => name !== namespace);
  const unmarked = { [marks.ownerKey]: null, [marks.ownerUid]: null, [marks.fields]: null };
  await run.client.patch(SupabaseInstance, metadata, {
    metadata: { resourceVersion: metadata.resourceVersion, labels: { [marks.ownerKind]: null }, annotations: unmarked },
    spec: { database: { allowFrom }, ...(spec.migrations?.sourceRef.namespace === namespace && { migrations: null }) },
  });
}

export async function revokeAccess(context: ProjectContext): Promise<void> {
  const { project, run } = context;
  for (const instance of run.children(SupabaseInstance))
    if (ownerUidOf(instance) === project.metadata.uid && !belongsTo(instance, project.metadata))
      await leaveInstance(context, instance);
  for (const { metadata } of run.children(kinds.RoleBinding)) await run.remove(kinds.RoleBinding, metadata);
}
