// Who has a right in a team's namespace, by its RoleBindings.
import {
  kinds,
  rulesAllow,
  type Informer,
  type KubeObject,
  type Manager,
  type ObjectOf,
  type PolicyRule,
  type Right,
} from '@trimtab/reconcile-kit';
import { SupabaseProject } from '../api/supabase-project.ts';

type RoleBinding = ObjectOf<typeof kinds.RoleBinding>;
type Role = KubeObject & { rules?: PolicyRule[] | undefined };
export type Subject = NonNullable<RoleBinding['subjects']>[number];

function bare({ apiVersion, kind, metadata }: KubeObject): KubeObject {
  const { name, namespace, uid, resourceVersion, creationTimestamp } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion, creationTimestamp } };
}

function withOurRules(role: Role): Role {
  const isOurs = ({ apiGroups = [] }: PolicyRule): boolean =>
    apiGroups.includes('*') || apiGroups.includes(SupabaseProject.group);
  return { ...bare(role), rules: (role.rules ?? []).filter(isOurs) };
}

export class Roles {
  readonly bindings: Informer<RoleBinding>;
  readonly roles: Informer<Role>;
  readonly clusterRoles: Informer<Role>;
  readonly #bindingsIn: (namespace: string) => RoleBinding[];

  constructor(manager: Manager) {
    this.bindings = manager.informer(kinds.RoleBinding, {
      trim: (binding) => ({ ...bare(binding), roleRef: binding.roleRef, subjects: binding.subjects }),
    });
    this.roles = manager.informer<Role>(kinds.Role, { trim: withOurRules });
    this.clusterRoles = manager.informer<Role>(kinds.ClusterRole, { trim: withOurRules });
    this.#bindingsIn = this.bindings.index(({ metadata }) => [metadata.namespace ?? '']);
  }

  /** In a steady order, and with the same meaning in any namespace. */
  subjectsWith(right: Right & { namespace: string }): Subject[] {
    const { namespace } = right;
    const subjects = this.#bindingsIn(namespace).flatMap(({ roleRef: { kind, name }, subjects: bound = [] }) => {
      const role = kind === 'Role' ? this.roles.get({ namespace, name }) : this.clusterRoles.get({ name });
      if (!rulesAllow(role?.rules ?? [], right)) return [];
      return bound.map((one) =>
        one.kind === 'ServiceAccount' ? { ...one, namespace: one.namespace || namespace } : one,
      );
    });
    const byName = new Map(subjects.map((one) => [`${one.kind} ${one.namespace ?? ''} ${one.name}`, one]));
    return [...byName].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, subject]) => subject);
  }
}
