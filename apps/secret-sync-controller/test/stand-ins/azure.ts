// Key Vault's secrets and App Configuration's key-values, after their REST definitions, with the part of Entra ID
// that gives tokens for them. All three share one address.
import { randomUUID } from 'node:crypto';
import { claimsOf, pageOf, Refusal, serveRoutes } from './server.ts';

export const clientSecret = 'the-client-secret';

function demand(condition, status, code, message = code, innererror?) {
  if (!condition) throw new Refusal(status, { error: { code, message, innererror } });
  return condition;
}

function linkTo({ url }, token) {
  const next = new URL(url);
  next.searchParams.delete('after');
  next.searchParams.append('after', token);
  return next;
}

function keyVault(secrets) {
  const isThere = (secret) => secret && !secret.deleted && !(secret.recoveredAt > Date.now());
  const find = (name) => {
    demand(isThere(secrets.get(name.toLowerCase())), 404, 'SecretNotFound');
    return secrets.get(name.toLowerCase());
  };
  const shown = ({ url }, { name }, { value, id, ...rest }) => ({
    ...rest,
    id: `${url.origin}/secrets/${name}${id ? `/${id}` : ''}`,
  });
  const deleted = (request, name) => {
    const secret = secrets.get(name.toLowerCase());
    demand(secret?.deleted, 404, 'SecretNotFound');
    return {
      ...shown(request, secret, secret.versions.at(-1)),
      recoveryId: `${request.url.origin}/deletedsecrets/${name}`,
    };
  };
  const listing = (request, items) => {
    const page = pageOf(items, request.query.after);
    return { value: page.items, nextLink: page.next ? linkTo(request, page.next).href : null };
  };
  const checkTags = (tags = {}) =>
    demand(
      Object.keys(tags).length <= 15 && Object.values(tags).every(({ length }) => length <= 256),
      400,
      'BadParameter',
    );
  return {
    'PUT /secrets/([^/]+)'(request, name) {
      const { value, tags, contentType, attributes: dates } = JSON.parse(request.body);
      demand(/^[0-9a-zA-Z-]{1,127}$/.test(name) && Buffer.byteLength(value) <= 25 * 1024, 400, 'BadParameter');
      checkTags(tags);
      const secret = secrets.get(name.toLowerCase()) ?? { name, versions: [] };
      demand(isThere(secret), 409, 'Conflict', 'the secret is deleted', {
        code: secret.deleted ? 'ObjectIsDeletedButRecoverable' : 'ObjectIsBeingRecovered',
      });
      secrets.set(name.toLowerCase(), secret);
      const attributes = { ...dates, enabled: true, created: 1_700_000_000 + secret.versions.length };
      secret.versions.push({ id: randomUUID().replaceAll('-', ''), value, tags, contentType, attributes });
      return { ...shown(request, secret, secret.versions.at(-1)), value };
    },
    'GET /secrets/([^/]+)/versions': (request, name) =>
      listing(
        request,
        find(name)
          .versions.toSorted((left, right) => left.id.localeCompare(right.id))
          .map((each) => shown(request, find(name), each)),
      ),
    'GET /secrets/([^/]+)/?'(request, name) {
      const latest = find(name).versions.at(-1);
      demand(latest.attributes.enabled, 403, 'Forbidden', 'Operation get is not allowed on a disabled secret.', {
        code: 'SecretDisabled',
      });
      return { ...shown(request, find(name), latest), value: latest.value };
    },
    'PATCH /secrets/([^/]+)/(\\w+)'(request, name, id) {
      const version = demand(
        find(name).versions.find((each) => each.id === id),
        404,
        'SecretNotFound',
      );
      const { attributes, ...changes } = JSON.parse(request.body);
      checkTags(changes.tags);
      return shown(
        request,
        find(name),
        Object.assign(version, changes, { attributes: { ...version.attributes, ...attributes } }),
      );
    },
    'GET /secrets': (request) =>
      listing(
        request,
        [...secrets.values()]
          .filter(isThere)
          .map((each) => shown(request, each, { ...each.versions.at(-1), id: undefined })),
      ),
    'DELETE /secrets/([^/]+)': (request, name) => ((find(name).deleted = true), deleted(request, name)),
    'GET /deletedsecrets/([^/]+)': deleted,
    'POST /deletedsecrets/([^/]+)/recover'(request, name) {
      const bundle = deleted(request, name);
      Object.assign(secrets.get(name.toLowerCase()), { deleted: false, recoveredAt: Date.now() + 300 });
      return bundle;
    },
  };
}

function appConfiguration(settings) {
  const checkConditions = ({ headers }, key) => {
    demand(!(headers['if-none-match']?.includes('*') && settings.has(key)), 412, 'PreconditionFailed');
    demand(!headers['if-match'] || headers['if-match'] === `"${settings.get(key)?.etag}"`, 412, 'PreconditionFailed');
  };
  return {
    'GET /kv/([^/]+)': (_request, key) => demand(settings.get(key), 404, 'NotFound'),
    'PUT /kv/([^/]+)'(request, key) {
      demand(
        !key.includes('%') && !request.query.label && Buffer.byteLength(request.body) <= 10_240,
        400,
        'InvalidArgument',
      );
      checkConditions(request, key);
      const { value, tags = {}, content_type } = JSON.parse(request.body);
      return settings
        .set(key, { key, label: null, value, tags, content_type, etag: randomUUID(), locked: false })
        .get(key);
    },
    'DELETE /kv/([^/]+)'(request, key) {
      checkConditions(request, key);
      const setting = settings.get(key);
      settings.delete(key);
      return setting;
    },
    'GET /kv'(request) {
      const { key = '*', label, after } = request.query;
      const [, prefix] = demand(/^((?:[^*,\\]|\\.)*)\*$/.exec(key), 400, 'InvalidArgument');
      // With no filter for it, a listing would take in every label's values.
      demand(label === '\0', 400, 'InvalidArgument', 'expected the filter for no label');
      const page = pageOf(
        [...settings.values()].filter((each) => each.key.startsWith(prefix.replace(/\\(.)/g, '$1'))),
        after,
      );
      return { items: page.items, '@nextLink': page.next && `/kv${linkTo(request, page.next).search}` };
    },
  };
}

export async function startAzure(tls) {
  const [secrets, settings, principals] = [new Map(), new Map(), new Map()];
  function admit(request) {
    request.isLogin = /\/v2\.0\//.test(request.path);
    if (request.isLogin) return;
    request.principal = principals.get(request.headers.authorization?.replace('Bearer ', ''));
    const challenge = `Bearer authorization="${request.url.origin}/${tenantId}", resource="https://vault.azure.net"`;
    if (!request.principal)
      throw new Refusal(
        401,
        { error: { code: 'Unauthorized', message: 'no token' } },
        { 'www-authenticate': challenge },
      );
    demand(request.query['api-version'], 400, 'BadParameter', 'api-version is required');
  }
  const logins = {
    'GET /([^/]+)/v2.0/.well-known/openid-configuration': ({ url: { origin } }, tenant) => ({
      issuer: `${origin}/${tenant}/v2.0`,
      authorization_endpoint: `${origin}/${tenant}/oauth2/v2.0/authorize`,
      token_endpoint: `${origin}/${tenant}/oauth2/v2.0/token`,
      jwks_uri: `${origin}/${tenant}/discovery/v2.0/keys`,
    }),
    'POST /[^/]+/oauth2/v2.0/token'({ body }) {
      const form = new URLSearchParams(body);
      const claims = form.has('client_assertion') ? claimsOf(form.get('client_assertion')) : undefined;
      if (!(claims?.aud.includes('api://AzureADTokenExchange') ?? form.get('client_secret') === clientSecret)) {
        throw new Refusal(401, {
          error: 'invalid_client',
          error_description: `AADSTS7000215: Invalid client secret. Trace ID: ${randomUUID()}`,
        });
      }
      const token = randomUUID();
      principals.set(token, `${claims?.sub ?? 'a secret'} as ${form.get('client_id')}`);
      return { token_type: 'Bearer', expires_in: 3600, access_token: token };
    },
  };
  /** The plaintext of each ciphertext, both as Base64url. */
  const wrapped = new Map();
  const keys = {
    'POST /keys/[\\w-]+/\\w+/decrypt'({ body }) {
      const { alg, value } = JSON.parse(body);
      return { value: demand(alg === 'RSA-OAEP-256' && wrapped.get(value), 400, 'BadParameter') };
    },
  };
  const server = await serveRoutes(
    { ...logins, ...keys, ...keyVault(secrets), ...appConfiguration(settings) },
    { tls, admit },
  );
  return Object.assign(server, { secrets, settings, wrapped });
}

export const tenantId = '11111111-1111-1111-1111-111111111111';
