import type { Manager } from '../manager.ts';
import { resourcePath, type PolicyRule, type Right } from './rights.ts';

/** A ServiceAccount, a role or a binding, ready to be applied. */
export interface RbacManifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string | undefined };
  rules?: PolicyRule[];
  roleRef?: { apiGroup: string; kind: string; name: string };
  subjects?: { kind: string; name: string; namespace: string }[];
}

const apiGroup = 'rbac.authorization.k8s.io';
const usualOrder = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

/** One rule for each resource, or each named object, in the order in which they were first needed. */
function rulesOf(rights: Right[]): PolicyRule[] {
  const byTarget = Map.groupBy(rights, (right) => JSON.stringify([right.group, resourcePath(right), right.name]));
  return [...byTarget.values()].map((same) => {
    const [first] = same as [Right];
    return {
      apiGroups: [first.group],
      resources: [resourcePath(first)],
      ...(first.name !== undefined && { resourceNames: [first.name] }),
      verbs: same.map(({ verb }) => verb).sort((left, right) => usualOrder.indexOf(left) - usualOrder.indexOf(right)),
    };
  });
}

/**
 * A ServiceAccount in the manager's namespace, by default of the manager's name, and the roles and bindings that give
 * it `manager.rights`. Call it once everything is registered.
 */
export function toRbac(
  manager: Pick<Manager, 'name' | 'namespace' | 'rights'>,
  { serviceAccount = manager.name }: { serviceAccount?: string } = {},
): RbacManifest[] {
  const account = { name: serviceAccount, namespace: manager.namespace };
  // With the namespace in its name, a role replaces neither another installation's nor a built-in one such as `view`.
  const name = `${manager.namespace}:${manager.name}`;
  const roles = [...Map.groupBy(manager.rights, ({ namespace }) => namespace)].flatMap(([namespace, rights]) => {
    const kind = namespace === undefined ? 'ClusterRole' : 'Role';
    const [apiVersion, metadata] = [`${apiGroup}/v1`, namespace === undefined ? { name } : { name, namespace }];
    const subjects = [{ kind: 'ServiceAccount', ...account }];
    return [
      { apiVersion, kind, metadata, rules: rulesOf(rights) },
      { apiVersion, kind: `${kind}Binding`, metadata: { ...metadata }, roleRef: { apiGroup, kind, name }, subjects },
    ];
  });
  return [{ apiVersion: 'v1', kind: 'ServiceAccount', metadata: account }, ...roles];
}
