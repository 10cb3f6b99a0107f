import { useQuery } from '@tanstack/react-query';
import { kindOf, type Access, type Resource } from '@trimtab/console-core';
import { qualifiedPlural, type KindNames } from '@trimtab/reconcile-kit/objects';
import { call, queries } from './calls.ts';
import { useSession } from './session.ts';

export function accessTo(verb: Access['verb'], kind: KindNames, namespace?: string, name?: string): Access {
  return { verb, resource: qualifiedPlural(kind), namespace: kind.namespaced ? namespace : undefined, name };
}

export function accessToObject(verb: Access['verb'], object: Resource): Access {
  return accessTo(verb, kindOf(object), object.metadata.namespace, object.metadata.name);
}

function review(user: string, access: Access): Promise<boolean> {
  const queryFn = async (): Promise<boolean> =>
    (await call<{ allowed: boolean }>('POST', 'access', {}, access)).allowed;
  return queries.query({ queryKey: ['review', user, access], queryFn, staleTime: 10_000 });
}

async function hasAny(user: string, rights: readonly Access[]): Promise<boolean> {
  for (const access of rights) {
    // Most roles name no objects, so one review of the whole kind answers for every row of a table.
    if (await review(user, { ...access, name: undefined })) return true;
    if (access.name !== undefined && (await review(user, access))) return true;
  }
  return false;
}

/** One right, or several of which any is enough. The first is the one that a denial names. */
export type Needs = Access | readonly [Access, ...Access[]];

/** Why the user may not do something, as Kubernetes would have it: `null` if they may, and unset until that is known. */
export function useDenial(needs: Needs): string | null | undefined {
  const { user } = useSession();
  const rights = 'verb' in needs ? ([needs] as const) : needs;
  const { verb, resource, namespace } = rights[0];
  const { data: isAllowed, isError } = useQuery({
    queryKey: ['access', user, rights],
    queryFn: () => hasAny(user, rights),
  });
  // If the review itself fails, the call is left to say what is wrong.
  if (isAllowed === true || isError) return null;
  const place = namespace ? `in the namespace ${namespace}` : 'in this cluster';
  return isAllowed === false ? `${user} may not ${verb} ${resource.split('.')[0] ?? ''} ${place}.` : undefined;
}
