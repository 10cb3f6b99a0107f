export type Upstream = 'auth' | 'rest' | 'realtime' | 'storage' | 'functions' | 'meta' | 'studio';

export interface Route {
  /** An nginx location: a prefix, or `= ` and a whole path. The most specific one wins. */
  match: string;
  to: Upstream;
  access: 'open' | 'any key' | 'service key';
  /** The start of the path, and what the upstream gets in its place. */
  rewrite?: [from: string, to: string];
  /** Passes the rest of the path byte for byte, as signatures need. Only for upstreams that are open as a whole. */
  verbatim?: true;
  /** Headers for the upstream, as nginx expressions. An empty one is not sent. */
  headers?: Record<string, string>;
  /** The query for the upstream, as an nginx expression. */
  query?: string;
  timeoutSeconds?: number;
  /** The upstream answers preflights, and its CORS headers stand. Elsewhere the gateway allows every origin. */
  ownCors?: true;
}

export const healthPath = '/healthz';

/** Realtime takes its tenant from the first label of `Host`. */
export const realtimeTenant = 'realtime-dev';

/** Auth counts requests by this header. The gateway always replaces it, so a client cannot choose its value. */
export const clientAddressHeader = 'X-Client-Address';

export const forbiddenPrefixes = ['/realtime/v1/api/tenants', '/realtime/v1/api/openapi', '/mcp', '/api/mcp'];

const auth = {
  to: 'auth',
  rewrite: ['/auth/v1/', '/'],
  headers: { [clientAddressHeader]: '$client_address' },
} satisfies Partial<Route>;
const openAuthPaths = [
  'verify',
  'callback',
  'authorize',
  '.well-known/jwks.json',
  '.well-known/openid-configuration',
  '.well-known/oauth-authorization-server',
  'sso/saml/acs',
  'sso/saml/metadata',
];
const oauthMetadata = '/.well-known/oauth-authorization-server';

// PostgREST would take an `apikey` parameter for a filter on a column.
const rest = { to: 'rest', rewrite: ['/rest/v1/', '/'], query: '$query_without_key' } satisfies Partial<Route>;

export const routes: Route[] = [
  ...openAuthPaths.map((path): Route => ({ ...auth, match: `= /auth/v1/${path}`, access: 'open' })),
  { ...auth, match: oauthMetadata, access: 'open', rewrite: undefined },
  // RFC 8414 puts the issuer's path after the well-known one.
  {
    ...auth,
    match: `= ${oauthMetadata}/auth/v1`,
    access: 'open',
    rewrite: [`${oauthMetadata}/auth/v1`, oauthMetadata],
  },
  { ...auth, match: '/auth/v1/', access: 'any key' },
  { ...rest, match: '= /rest/v1/', access: 'service key' },
  { ...rest, match: '/rest/v1/', access: 'any key' },
  {
    ...rest,
    match: '= /graphql/v1',
    access: 'any key',
    rewrite: ['/graphql/v1', '/rpc/graphql'],
    headers: { 'Content-Profile': 'graphql_public' },
  },
  {
    match: '/realtime/v1/api',
    to: 'realtime',
    access: 'any key',
    rewrite: ['/realtime/v1/', '/'],
    headers: { Host: realtimeTenant, apikey: '$key_jwt' },
  },
  {
    match: '/realtime/v1/',
    to: 'realtime',
    access: 'any key',
    rewrite: ['/realtime/v1/', '/socket/'],
    headers: { Host: realtimeTenant, 'x-api-key': '$key_jwt' },
    query: '$query_with_jwt',
    timeoutSeconds: 3600,
  },
  {
    match: '/storage/v1/',
    to: 'storage',
    access: 'open',
    rewrite: ['/storage/v1/', '/'],
    verbatim: true,
    headers: { 'X-Forwarded-Prefix': '/storage/v1' },
  },
  {
    match: '/functions/v1/',
    to: 'functions',
    access: 'open',
    rewrite: ['/functions/v1/', '/'],
    verbatim: true,
    headers: { Authorization: '$http_authorization', 'sb-api-key': '$key_jwt' },
    timeoutSeconds: 160,
    ownCors: true,
  },
  { match: '/pg/', to: 'meta', access: 'service key', rewrite: ['/pg/', '/'] },
];
