import type { KindNames } from '../resources/kind.ts';

/** Permission for one verb on one resource, in the words of a SubjectAccessReview. */
export interface Right {
  verb: string;
  /** Empty for the core group. */
  group: string;
  resource: string;
  subresource?: string | undefined;
  /** Absent: in all namespaces, or on a cluster-scoped kind. */
  namespace?: string | undefined;
  /** Absent: on every object. */
  name?: string | undefined;
}

export interface RightOptions {
  subresource?: string;
  /** Default: all namespaces. */
  namespace?: string | undefined;
  /** Default: every object. Kubernetes cannot limit a `create` by name, unless it is made by server-side apply. */
  names?: readonly string[] | undefined;
  /**
   * When its lack is reported in `problems`. `atStart`, the default, suits what the operator cannot work without.
   * `whenRefused` waits until the API server has refused it, and suits what is seldom used.
   */
  check?: 'atStart' | 'whenRefused' | 'never';
}

/** The arguments of `Manager.needs`. */
export type Need = [kind: KindNames, verbs: readonly string[], options?: RightOptions];

/** A rule of a Role, or of a SelfSubjectRulesReview's answer. */
export interface PolicyRule {
  verbs: string[];
  apiGroups?: string[];
  resources?: string[];
  resourceNames?: string[];
}

export function rightsOf(...[kind, verbs, { subresource, namespace, names } = {}]: Need): Right[] {
  const group = kind.apiVersion.slice(0, Math.max(0, kind.apiVersion.indexOf('/')));
  const target = { group, resource: kind.plural, subresource, namespace: kind.namespaced ? namespace : undefined };
  return verbs.flatMap((verb) => (names ?? [undefined]).map((name) => ({ verb, ...target, name })));
}

/** `greetings/status`, as a rule names it. */
export function resourcePath({ resource, subresource }: Right): string {
  return subresource ? `${resource}/${subresource}` : resource;
}

/** Whether whoever has `wide` has `narrow` too. */
export function includesRight(wide: Right, narrow: Right): boolean {
  const isSameCall = wide.verb === narrow.verb && wide.group === narrow.group;
  const reaches = (field: 'namespace' | 'name'): boolean => wide[field] === undefined || wide[field] === narrow[field];
  return isSameCall && resourcePath(wide) === resourcePath(narrow) && reaches('namespace') && reaches('name');
}

/** Whether rules give a right. The caller has chosen the rules that hold in the right's namespace. */
export function rulesAllow(rules: readonly PolicyRule[], right: Right): boolean {
  const has = (values: string[] = [], value: string): boolean => values.includes('*') || values.includes(value);
  return rules.some(
    ({ verbs, apiGroups, resources, resourceNames = [] }) =>
      has(verbs, right.verb) &&
      has(apiGroups, right.group) &&
      has(resources, resourcePath(right)) &&
      (resourceNames.length === 0 || (right.name !== undefined && resourceNames.includes(right.name))),
  );
}

/** In the words that the API server refuses with, which is what people search for. */
export function describeLack(right: Right): string {
  const { verb, group, namespace, name } = right;
  const named = name === undefined ? '' : ` named "${name}"`;
  const where = namespace === undefined ? 'at the cluster scope' : `in the namespace "${namespace}"`;
  return `an RBAC permission is missing: cannot ${verb} resource "${resourcePath(right)}"${named} in API group "${group}" ${where}`;
}
