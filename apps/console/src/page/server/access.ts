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

/** Why the user may not do something, as Kubernetes would have it: `null` if they may, and unset until that is known. */
export function useDenial(access: Access): string | null | undefined {
  const { user } = useSession();
  const { verb, resource, namespace, name } = access;
  const { data: isAllowed, isError } = useQuery({
    queryKey: ['access', user, access],
    // Most roles name no objects, so one review of the whole kind answers for every row of a table.
    queryFn: async () =>
      (await review(user, { ...access, name: undefined })) || (name !== undefined && review(user, access)),
  });
  // If the review itself fails, the call is left to say what is wrong.
  if (isAllowed === true || isError) return null;
  const place = namespace ? `in the namespace ${namespace}` : 'in this cluster';
  return isAllowed === false ? `${user} may not ${verb} ${resource.split('.')[0] ?? ''} ${place}.` : undefined;
}
