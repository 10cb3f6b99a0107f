import { hostname } from 'node:os';
import { z } from 'zod';
import { wildcardAddress } from './wildcard-address.ts';

export type Environment = Record<string, string | undefined>;

/** A setting that stops the app at start. The message names it, and never quotes its value. */
export class SettingsError extends Error {
  override readonly name = 'SettingsError';
}

/** A TCP port. 0 takes any free one. */
export const portSetting = z
  .string()
  .regex(/^\d+$/, 'must be a port number')
  .transform(Number)
  .pipe(z.int().max(65_535));

/** What every app reads from its environment. */
export const hostSettings = z.object({
  KUBECONFIG: z.string().optional(),
  POD_NAMESPACE: z
    .string()
    .regex(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, 'must be the name of a namespace')
    .default('trimtab-system'),
  POD_NAME: z.string().default(hostname),
  HOST: z.string().default(() => wildcardAddress()),
  PORT: portSetting.default(8081),
  REDIS_URL: z.url({ protocol: /^rediss?$/, hostname: /./, error: 'must be a redis:// or rediss:// URL' }).optional(),
  /** Replaces the one in the URL, and needs no escaping. */
  REDIS_PASSWORD: z.string().optional(),
  /** The name under which Sentinel monitors the primary. With it, `REDIS_URL` has the address of a Sentinel. */
  REDIS_SENTINEL_MASTER: z.string().optional(),
  /** More Sentinels to ask when the one in `REDIS_URL` is away. */
  REDIS_SENTINEL_ADDRESSES: z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .refine(
      (addresses) => addresses.every((address) => /^[^/?#@]+$/.test(address) && URL.canParse(`redis://${address}`)),
      'must be HOST:PORT pairs with commas between them, and an IPv6 address in brackets',
    )
    .optional(),
  REDIS_SENTINEL_USERNAME: z.string().optional(),
  /** Default: the password of Redis itself. */
  REDIS_SENTINEL_PASSWORD: z.string().optional(),
  SCALING: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['leader', 'shard']))
    .default('leader'),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']))
    .default('info'),
});

export type HostSettings = z.infer<typeof hostSettings>;

/** A value from a Secret often ends in a stray newline. In a password that counts, as it does for the other side. */
function trimmed(name: string, value = ''): string {
  return /_(PASSWORD|SECRET)$/.test(name) ? value : value.trim();
}

/** An empty variable counts as unset, which is how a chart or a shell leaves one out. */
export function readSettings<Settings>(schema: z.ZodType<Settings>, environment: Environment): Settings {
  const values = Object.entries(environment).map(([name, value]) => [name, trimmed(name, value)] as const);
  const given = Object.fromEntries(values.filter(([, value]) => value !== ''));
  const { success, data, error } = schema.safeParse(given);
  if (success) return data;
  const problems = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new SettingsError(`Bad setting. ${problems.join('; ')}`);
}
