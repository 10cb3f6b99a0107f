// What the operator asks of an archive's server, and of the archiver beside the primary.
import type { KubeClient } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { getFromPod } from '../health/pod-http.ts';
import type { OperatorContext } from '../operator/context.ts';
import { namesOf } from '../stack/layout.ts';
import type { Pod } from '../stack/objects.ts';
import { serverPort } from './access.ts';
import { catalogSchema, type Catalog } from './catalog.ts';
import { archiverPort } from './member.ts';
import type { ServerSecret } from './server-secret.ts';

/** What differs between attempts that fail alike is left out, or status would be written after each. */
const cause = z
  .string()
  .transform((text) => text.slice(0, 400).replace(/[\dA-F]{16,}[\w.-]*|\d{8}-\d{6}[\w-]*|\d+ ?ms/g, '…'));

/** `isSilent`: no answer came, as is usual while a pod starts. */
export interface Refusal {
  error: string;
  isSilent?: true;
}

async function ask<T extends object>(
  client: KubeClient,
  pod: Pod,
  request: { port: number; path: string; key: string; timeoutMs: number },
  schema: z.ZodType<T>,
): Promise<T | Refusal> {
  const { key, ...rest } = request;
  try {
    const text = await getFromPod(client, pod, { ...rest, headers: { 'X-Archive-Key': key }, maxBytes: 4 * 2 ** 20 });
    return z.union([z.object({ error: cause }), schema]).parse(JSON.parse(text));
  } catch {
    const { namespace = '', name } = pod.metadata;
    return { error: `Pod ${namespace}/${name} gives no valid answer on port ${request.port}.`, isSilent: true };
  }
}

export interface Asked {
  client: KubeClient;
  pod: Pod;
  secret: ServerSecret;
}

export function askServer<T extends object>(
  { client, pod, secret }: Asked,
  path: string,
  schema: z.ZodType<T>,
): Promise<T | Refusal> {
  return ask(client, pod, { port: serverPort, path, key: secret.settings.operatorKey, timeoutMs: 45_000 }, schema);
}

/** Unless it is fresh, it may lack the newest segments. */
export function readCatalog(server: Asked, { isFresh = false } = {}): Promise<Catalog | Refusal> {
  return askServer(server, isFresh ? '/catalog/fresh' : '/catalog', catalogSchema);
}

const seconds = z.number().min(0).max(1e9);

const archiverSchema = z.object({
  isPrimary: z.boolean(),
  system: z.string().max(20),
  lagSeconds: seconds,
  pushError: cause.nullable(),
  hasDropped: z.boolean(),
  isBackingUp: z.boolean(),
  lastBackup: z.object({ error: cause.optional(), seconds, secondsAgo: seconds }).nullable(),
});

export type Archiver = z.infer<typeof archiverSchema>;

/** With a type, it begins a base backup too. */
export function askArchiver({ client, pod, secret }: Asked, backup?: 'full' | 'incr'): Promise<Archiver | Refusal> {
  const path = backup ? `/backup/${backup}` : '/status';
  return ask(client, pod, { port: archiverPort, path, key: secret.settings.key, timeoutMs: 10_000 }, archiverSchema);
}

/** Whether all that the primary had committed is in the archive now. */
export async function archiveAll({ client, pod, secret }: Asked): Promise<boolean> {
  const request = { port: archiverPort, path: '/secure', key: secret.settings.key, timeoutMs: 30_000 };
  return !('error' in (await ask(client, pod, request, z.object({ segment: z.string() }))));
}

/** The pod of the primary, while that serves the instance's data. */
export function primaryOf({ spec, status }: SupabaseInstance, { podsOf }: OperatorContext): Pod | undefined {
  const member = status?.database?.members?.find(({ role, state }) => role === 'primary' && state === 'Ready');
  return member && podsOf(namesOf(spec)).find((pod) => pod.metadata.name === `${member.name}-0` && pod.status?.podIP);
}
