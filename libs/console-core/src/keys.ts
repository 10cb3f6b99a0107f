import { kinds } from '@trimtab/reconcile-kit/objects';
import type { Cluster } from './edits.ts';
import { isInstance, type Project } from './projects.ts';

/** The variables of a project's Secret, each with the entries that give it in an instance's Secret. */
const instanceEntries = {
  SUPABASE_URL: ['api-url'],
  SUPABASE_PUBLISHABLE_KEY: ['publishable-key', 'anon-key'],
  SUPABASE_SECRET_KEY: ['secret-key', 'service-role-key'],
  SUPABASE_ANON_KEY: ['anon-key'],
  SUPABASE_SERVICE_ROLE_KEY: ['service-role-key'],
  DATABASE_URL: ['database-url'],
};

export interface ProjectKeys {
  variables: Record<keyof typeof instanceEntries, string>;
  /** Unset for someone who may read the project's Secret, but not that of Studio. */
  studio?: { username: string; password: string } | undefined;
}

/** Unset while the project has no keys yet. It gives these entries of the Secrets, and no others. */
export async function readKeys(cluster: Cluster, project: Project): Promise<ProjectKeys | undefined> {
  const { credentialsSecretRef: ref, exportedKeys = [] } = project.status ?? {};
  if (!ref) return undefined;
  const read = async (name: string): Promise<(entry?: string) => string> => {
    const { data = {} } = await cluster.get(kinds.Secret, { ...ref, name });
    return (entry = '') =>
      new TextDecoder().decode(Uint8Array.from(atob(data[entry] ?? ''), (byte) => byte.charCodeAt(0)));
  };
  const valueOf = await read(ref.name);
  // An instance that was adopted may hold keys that its gateway does not take. It exports those that are in use.
  const entryFor = (variable: string, entries: string[]): string | undefined =>
    isInstance(project) ? entries.find((entry) => exportedKeys.includes(entry)) : variable;
  const variables = Object.fromEntries(
    Object.entries(instanceEntries).map(([variable, entries]) => [variable, valueOf(entryFor(variable, entries))]),
  ) as ProjectKeys['variables'];
  if (isInstance(project))
    return { variables, studio: { username: valueOf('dashboard-username'), password: valueOf('dashboard-password') } };
  const login = await read(`${ref.name}-studio`).catch(() => undefined);
  return { variables, studio: login && { username: login('username'), password: login('password') } };
}

/** A file that a shell, Compose and Node all read alike. None of them has an escape that the others know. */
export function toDotenv(variables: Record<string, string>): string {
  const line = ([name, value]: [string, string]): string => {
    if (/^[\w%+,./:=@-]*$/.test(value)) return `${name}=${value}\n`;
    if (value.includes("'")) throw new Error(`${name} holds a single quote, which no .env file can carry.`);
    return `${name}='${value}'\n`;
  };
  return Object.entries(variables).map(line).join('');
}
