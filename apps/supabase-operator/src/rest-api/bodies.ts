// Each schema types a handler and describes it in OpenAPI. Those of requests also check them.
import { z } from 'zod';
import { projectNameSchema } from '../api/supabase-instance.ts';

/** How SupaControl writes a time that it does not have. */
export const noTime = '0001-01-01T00:00:00Z';
const mostLogLines = 10_000;
const defaultLogLines = 100;

const time = z.iso.datetime({ offset: true });
const requestBody = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> =>
  z.object(shape, 'invalid request body');

/** Postgres can store no NUL. */
function shortText(field: string): z.ZodString {
  return z
    .string(`${field} is required`)
    .min(1, `${field} is required`)
    .max(255, `${field} has at most 255 characters`)
    .refine((text) => !text.includes('\0'), `${field} cannot hold a NUL character`);
}

export const loginRequest = requestBody({
  username: shortText('username'),
  password: z.string('password is required'),
});

export const apiKeyRequest = requestBody({
  name: shortText('name'),
  expires_at: z.iso
    .datetime({ offset: true, error: 'expires_at must be an RFC 3339 time, such as 2030-01-31T12:00:00Z' })
    .nullish(),
});

export const apiKeyId = z.coerce.number('invalid API key ID').int('invalid API key ID');

const notNamespaces = 'export_credentials_to must be a list of namespaces';
const namespaceName = z.string(notNamespaces).regex(/^[a-z0-9-]{1,63}$/, notNamespaces);

/** Zod would describe every bad entry of a list, at a cost for each. One is enough to refuse it. */
function firstBadNamespace(list: unknown): unknown {
  const index = Array.isArray(list) ? list.findIndex((entry) => !namespaceName.safeParse(entry).success) : -1;
  return index === -1 ? list : (list as unknown[]).slice(index, index + 1);
}

const nameRequired = { error: 'project name is required', abort: true };
export const instanceRequest = requestBody({
  name: z
    .string(nameRequired)
    .min(1, nameRequired)
    .check(...(projectNameSchema.def.checks ?? [])),
  export_credentials_to: z.preprocess(firstBadNamespace, z.array(namespaceName, notNamespaces)).optional(),
});

export const logsQuery = z.object({
  lines: z.preprocess(
    (lines) => (typeof lines === 'string' && /^0*[1-9]\d*$/.test(lines) ? Number(lines) : defaultLogLines),
    z
      .number(`lines is at most ${mostLogLines}`)
      .max(mostLogLines, `lines is at most ${mostLogLines}`)
      .default(defaultLogLines)
      .describe('The last lines of each container. What is not a positive whole number counts as the default.'),
  ),
});

const user = z
  .object({ id: z.int(), username: z.string(), role: z.string(), created_at: time })
  .meta({ id: 'User', description: 'For a Kubernetes token, `id` is 0 and `role` is `kubernetes`.' });

const apiKey = z
  .object({
    id: z.int(),
    user_id: z.int(),
    name: z.string(),
    created_at: time,
    expires_at: time.nullable(),
    last_used: time.nullable(),
  })
  .meta({ id: 'ApiKey' });

const instance = z
  .object({
    project_name: z.string(),
    namespace: z.string(),
    status: z.enum(['provisioning', 'running', 'stopped', 'deleting', 'failed']),
    studio_url: z.string().optional(),
    api_url: z.string().optional(),
    created_at: time,
    updated_at: time,
    error_message: z.string().optional(),
  })
  .meta({ id: 'Instance' });

export const messageBody = z.object({ message: z.string() }).meta({ id: 'Message' });
export const healthBody = z.object({ status: z.literal('healthy'), time });
export const loginBody = z.object({ token: z.string(), user });
export const userBody = z.object({ user });
export const issuedKeyBody = messageBody.extend({ key: z.string(), api_key: apiKey });
export const keyListBody = z.object({ api_keys: z.array(apiKey), count: z.int() });
export const instanceBody = z.object({ instance });
export const createdInstanceBody = messageBody.extend({ instance });
export const instanceListBody = z.object({ instances: z.array(instance), count: z.int() });
export const startedBody = messageBody.extend({ status: z.literal('Starting') });
export const stoppedBody = messageBody.extend({ status: z.literal('Stopped') });
export const restartedBody = messageBody.extend({ status: z.literal('Restarting'), restarted: z.int() });

export type Of<Schema extends z.ZodType> = z.infer<Schema>;
export type UserView = Of<typeof user>;
export type ApiKeyView = Of<typeof apiKey>;
export type InstanceView = Of<typeof instance>;
