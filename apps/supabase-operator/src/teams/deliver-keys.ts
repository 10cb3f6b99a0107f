import { kinds, NotOursError, type Outcome } from '@trimtab/reconcile-kit';
import type { Keys } from '../api/key-names.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { gatewayUrl } from '../stack/containers.ts';
import { digest } from '../stack/pod-template.ts';
import { namesOf } from '../stack/layout.ts';
import { namespaceOf, type ProjectContext } from './context.ts';
import { secretNameOf } from './names.ts';

/** Only the status of an instance that holds its name has the reference, so these are never another instance's. */
export async function keysOf(
  { run, operator }: ProjectContext,
  { status }: SupabaseInstance,
): Promise<Keys | undefined> {
  const ref = status?.credentialsSecretRef;
  const secret = ref && (await operator.references.secrets.find(run, ref.namespace, ref.name));
  return secret?.texts() as Keys | undefined;
}

function variablesOf({ spec, status }: SupabaseInstance, keys: Keys): Record<string, string> {
  const isInUse = status?.exportedKeys?.includes('publishable-key') === true;
  return {
    SUPABASE_URL: spec.ingress?.enabled === false ? gatewayUrl({ names: namesOf(spec) }) : keys['api-url'],
    SUPABASE_ANON_KEY: keys['anon-key'],
    SUPABASE_SERVICE_ROLE_KEY: keys['service-role-key'],
    // An instance that was adopted may have no keys of this kind, and clients take the older ones in their place.
    SUPABASE_PUBLISHABLE_KEY: (isInUse ? keys['publishable-key'] : undefined) ?? keys['anon-key'],
    SUPABASE_SECRET_KEY: (isInUse ? keys['secret-key'] : undefined) ?? keys['service-role-key'],
    DATABASE_URL: keys['database-url'],
  };
}

/** Studio's login has a Secret of its own, since an app's pods get all of the first. */
export async function deliverKeys(
  context: ProjectContext,
  instance: SupabaseInstance,
  keys: Keys,
): Promise<Outcome | undefined> {
  const { project, run } = context;
  const [name, variables] = [secretNameOf(project.metadata), variablesOf(instance, keys)];
  const login = { username: keys['dashboard-username'], password: keys['dashboard-password'] };
  try {
    await run.apply(kinds.Secret, { metadata: { name }, stringData: variables });
    Object.assign(run.status, {
      secretName: name,
      credentialsSecretRef: { namespace: namespaceOf(project), name },
      exportedKeys: Object.keys(variables),
      credentialsVersion: digest({ keys }, variables),
    });
    await run.apply(kinds.Secret, { metadata: { name: `${name}-studio` }, stringData: login });
    return undefined;
  } catch (error) {
    if (!(error instanceof NotOursError)) throw error;
    return error.outcome;
  }
}
