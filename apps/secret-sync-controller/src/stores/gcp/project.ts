import { isUtf8 } from 'node:buffer';
import { agentFor, type ProxySettings } from '@trimtab/controller-host';
import { messageOf, type SecretData } from '@trimtab/reconcile-kit';
import { GoogleAuth, IdentityPoolClient, Impersonated, JWT, type AuthClient } from 'google-auth-library';
import { z } from 'zod';
import type { GcpProvider } from '../../api/provider.ts';
import type { Identity } from '../identity.ts';
import { requestTimeoutMs } from '../sdk-calls.ts';
import { StoreError, type Call, type Marks, type StoreContext, type Stored, type StoreFailure } from '../store.ts';

const scopes = ['https://www.googleapis.com/auth/cloud-platform'];

export interface GcpProject extends GcpProvider {
  /** For an SDK's client. The two SDKs type their auth client by different releases of one library. */
  readonly options: Record<string, string | number | boolean | object | undefined>;
  readonly afterLogin: (context: StoreContext) => StoreContext;
}

type GcpSettings = ProxySettings & { GCP_ENDPOINT_URL?: string };

const endpointOf = ({ GCP_ENDPOINT_URL: url }: GcpSettings): URL | undefined =>
  url === undefined ? undefined : new URL(url);

export const once = { retry: null, timeout: requestTimeoutMs, autoPaginate: false };

/** Only these two fields are read: other kinds of credential file name programs to run and addresses to call. */
const serviceAccountKey = z.object({ client_email: z.string(), private_key: z.string() });

function keyIn(secret: SecretData): z.output<typeof serviceAccountKey> {
  const text = secret.credential('credentials.json') ?? '';
  try {
    return serviceAccountKey.parse(JSON.parse(text));
  } catch {
    throw new StoreError('unavailable', `credentials.json of the Secret ${secret.ref.name} is no service account key`);
  }
}

async function logIn(
  { projectId, auth }: Partial<GcpProvider>,
  { secret, token }: Identity,
  endpoint?: string,
): Promise<{ client: AuthClient; email?: string }> {
  if (secret) {
    const { client_email: email, private_key: key } = keyIn(secret);
    return { email, client: Object.assign(new JWT({ email, key, scopes }), { useJWTAccessWithScope: true }) };
  }
  if (token) {
    const client = new IdentityPoolClient({
      audience: auth?.audience ?? '',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      subject_token_supplier: { getSubjectToken: token },
      token_url: `${endpoint ?? 'https://sts.googleapis.com'}/v1/token`,
      scopes,
    });
    return { client };
  }
  const own = Object.assign(new GoogleAuth({ projectId, scopes }), { useJWTAccessWithScope: true });
  try {
    return { client: await own.getClient(), email: (await own.getCredentials()).client_email };
  } catch (error) {
    throw gcpError(error as Error);
  }
}

/**
 * The SDKs send every request through their auth client, whose own reading of NO_PROXY knows neither subdomains nor `*`.
 * A federated client exchanges its token through a second transporter, for which the library has no option.
 */
function applyProxy(client: AuthClient, settings: ProxySettings): void {
  const { stsCredential = client } = client as { stsCredential?: Pick<AuthClient, 'transporter'> };
  for (const { transporter } of new Set([client, stsCredential])) {
    transporter.defaults.timeout = requestTimeoutMs;
    transporter.interceptors.request.add({
      resolved: async (request) => ({ ...request, agent: (await agentFor(request.url, settings)) ?? request.agent }),
    });
  }
}

/** The libraries log in within a request, where a refused login would look like a refusal of that request's name. */
function afterLogin(client: AuthClient, context: StoreContext): StoreContext {
  const call: Call = (kind, send) =>
    context.call(kind, async (signal) => {
      await client.getRequestHeaders().catch((error: unknown) => {
        throw new StoreError('unavailable', `cannot log in to GCP: ${messageOf(error)}`);
      });
      return send(signal);
    });
  return { ...context, call };
}

export async function gcpAuthClient(
  provider: Partial<GcpProvider>,
  identity: Identity,
  settings: GcpSettings,
): Promise<AuthClient> {
  const url = endpointOf(settings);
  const { client: sourceClient, email } = await logIn(provider, identity, url?.origin);
  const targetPrincipal = provider.auth?.serviceAccountEmail ?? email;
  const authClient =
    targetPrincipal === email
      ? sourceClient
      : new Impersonated({ sourceClient, targetPrincipal, targetScopes: scopes, endpoint: url?.origin });
  for (const client of new Set([sourceClient, authClient])) applyProxy(client, settings);
  return authClient;
}

export async function gcpProject(
  provider: GcpProvider,
  identity: Identity,
  settings: GcpSettings,
): Promise<GcpProject> {
  const url = endpointOf(settings);
  const authClient = await gcpAuthClient(provider, identity, settings);
  const place = url && {
    protocol: url.protocol.slice(0, -1),
    apiEndpoint: url.hostname,
    port: Number(url.port || (url.protocol === 'http:' ? 80 : 443)),
  };
  const options = { ...place, fallback: true, projectId: provider.projectId, authClient };
  return { ...provider, options, afterLogin: (context) => afterLogin(authClient, context) };
}

/** Over REST the SDKs give gRPC's code or the HTTP status, depending on their release. */
const codes = {
  notFound: [5, 404],
  failedPrecondition: [9, 400],
  throttled: [8, 429],
  refused: [3, 5, 6, 7, 9, 10, 400, 403, 404, 409, 412],
};

function hasCode(error: unknown, kind: keyof typeof codes): boolean {
  const { code, status } = error as { code?: unknown; status?: unknown };
  return codes[kind].some((known) => known === code || known === status);
}

export function unless(kind: 'notFound' | 'failedPrecondition'): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, kind)) throw error;
  };
}

export function gcpError(error: Error & { httpStatusCode?: number; status?: number }): StoreError {
  const failure: StoreFailure = hasCode(error, 'throttled')
    ? 'throttled'
    : hasCode(error, 'refused')
      ? 'refused'
      : 'unavailable';
  return new StoreError(failure, `GCP: ${error.httpStatusCode ?? error.status ?? error.name}: ${error.message}`);
}

/** A label's value may hold no dot. */
export function labelsOf({ environment, location }: Marks): Record<string, string> {
  return { environment: environment.replaceAll('.', '_'), ...(location === undefined ? {} : { location }) };
}

export function payloadOf(data: Uint8Array | string | null | undefined): Pick<Stored, 'value' | 'opaque'> {
  const bytes = typeof data === 'string' ? Buffer.from(data, 'base64') : Buffer.from(data ?? []);
  return isUtf8(bytes) ? { value: bytes.toString() } : { opaque: true };
}

export function lastSegment(name: string | null | undefined): string {
  return name?.split('/').at(-1) ?? '';
}
