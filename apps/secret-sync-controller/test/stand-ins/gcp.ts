// Secret Manager v1 and Parameter Manager v1 over REST, after the protocol definitions in their SDKs, with the
// token exchange and impersonation that lead to them.
import { generateKeyPairSync, randomUUID, verify } from 'node:crypto';
import { claimsOf, pageOf, Refusal, serveRoutes } from './server.ts';

const statuses = {
  INVALID_ARGUMENT: 400,
  FAILED_PRECONDITION: 400,
  UNAUTHENTICATED: 401,
  NOT_FOUND: 404,
  ALREADY_EXISTS: 409,
  ABORTED: 409,
};

function demand(condition, status, message) {
  if (!condition) throw new Refusal(statuses[status], { error: { code: statuses[status], status, message } });
  return condition;
}

function bodyOf(request, ...fields) {
  const body = JSON.parse(request.body || '{}') || {};
  for (const field of Object.keys(body)) demand(fields.includes(field), 'INVALID_ARGUMENT', `unknown field ${field}`);
  for (const [key, value] of Object.entries(body.labels ?? {})) {
    demand(
      /^[a-z][a-z0-9_-]{0,62}$/.test(key) && /^[a-z0-9_-]{0,63}$/.test(value),
      'INVALID_ARGUMENT',
      `bad label ${key}`,
    );
  }
  return body;
}

function payloadOf(request, maxBytes) {
  const { payload } = bodyOf(request, 'payload');
  const { length } = Buffer.from(payload?.data ?? '', 'base64');
  demand(length > 0 && length <= maxBytes, 'INVALID_ARGUMENT', 'the payload is empty or too large');
  return payload;
}

function listing(field, items, { query }) {
  const page = pageOf(items, query.pageToken || undefined);
  return { [field]: page.items, nextPageToken: page.next };
}

/** The routes that secrets and parameters share. */
function collection(parent, plural, idField, idRule, fields, resources) {
  const find = (name) => demand(resources.get(name), 'NOT_FOUND', `${name} not found`);
  const shown = ({ versions, ...resource }) => resource;
  const newEtag = () => (fields.includes('etag') ? `"${randomUUID()}"` : undefined);
  const checkEtag = (resource, etag) => demand(!etag || etag === resource.etag, 'ABORTED', 'the etag is stale');
  const routes = {
    [`GET /v1/(${parent}/${plural})`]: (request, path) =>
      listing(plural, [...resources.values()].filter(({ name }) => name.startsWith(`${path}/`)).map(shown), request),
    [`POST /v1/(${parent}/${plural})`](request, path) {
      const name = `${path}/${request.query[idField]}`;
      const body = bodyOf(request, ...fields);
      demand(idRule.test(request.query[idField] ?? ''), 'INVALID_ARGUMENT', 'bad id');
      demand(!fields.includes('replication') || body.replication, 'INVALID_ARGUMENT', 'replication is required');
      demand(
        !(path.includes('/regional-only/') && body.replication.automatic),
        'FAILED_PRECONDITION',
        'Constraint constraints/gcp.resourceLocations violated',
      );
      demand(!resources.has(name), 'ALREADY_EXISTS', `${name} already exists`);
      resources.set(name, { ...body, name, etag: newEtag(), versions: [] });
      return shown(find(name));
    },
    [`GET /v1/(${parent}/${plural}/[^/:]+)`]: (_request, name) => shown(find(name)),
    [`PATCH /v1/(${parent}/${plural}/[^/:]+)`](request, name) {
      const body = bodyOf(request, 'name', ...fields);
      const mask = demand(request.query['updateMask.paths'] ?? request.query.updateMask, 'INVALID_ARGUMENT', 'no mask');
      checkEtag(find(name), body.etag);
      for (const field of mask.split(',')) find(name)[field] = body[field];
      return shown(Object.assign(find(name), { etag: newEtag() }));
    },
    [`DELETE /v1/(${parent}/${plural}/[^/:]+)`]({ query }, name) {
      checkEtag(find(name), query.etag);
      demand(plural === 'secrets' || find(name).versions.length === 0, 'FAILED_PRECONDITION', 'it has versions');
      resources.delete(name);
      return {};
    },
  };
  const version = (name, id) => {
    const { versions } = find(name);
    const found =
      id === 'latest' && plural === 'secrets' ? versions.at(-1) : versions.find((each) => each.name.endsWith(`/${id}`));
    return demand(found, 'NOT_FOUND', `${name} has no version ${id}`);
  };
  return { routes, find, version, path: `/v1/(${parent}/${plural}/[^/:]+)` };
}

function secretManager(resources) {
  const fields = ['replication', 'labels', 'annotations', 'etag', 'versionAliases', 'tags', 'topics'];
  const { routes, find, version, path } = collection(
    'projects/[^/]+',
    'secrets',
    'secretId',
    /^[\w-]{1,255}$/,
    fields,
    resources,
  );
  const shown = ({ name, state }) => ({ name, state });
  return {
    ...routes,
    [`POST ${path}:addVersion`](request, name) {
      const { versions } = find(name);
      versions.push({
        name: `${name}/versions/${versions.length + 1}`,
        state: 'ENABLED',
        payload: payloadOf(request, 65_536),
      });
      return shown(versions.at(-1));
    },
    [`GET ${path}/versions/(\\w+)`]: (_request, name, id) => shown(version(name, id)),
    [`GET ${path}/versions/(\\w+):access`](_request, name, id) {
      const { state, ...rest } = version(name, id);
      demand(state === 'ENABLED', 'FAILED_PRECONDITION', `${rest.name} is in ${state} state.`);
      return rest;
    },
    [`POST ${path}/versions/(\\d+):(disable|enable)`](_request, name, id, verb) {
      demand(version(name, id).state !== 'DESTROYED', 'FAILED_PRECONDITION', 'it is destroyed');
      return shown(Object.assign(version(name, id), { state: `${verb.toUpperCase()}D` }));
    },
  };
}

function parameterManager(resources) {
  const parent = 'projects/[^/]+/locations/global';
  const { routes, find, version, path } = collection(
    parent,
    'parameters',
    'parameterId',
    /^[\w-]{1,63}$/,
    ['labels', 'format'],
    resources,
  );
  return {
    ...routes,
    [`POST ${path}/versions`](request, parameter) {
      const { versions } = find(parameter);
      const name = `${parameter}/versions/${request.query.parameterVersionId}`;
      demand(
        versions.every((each) => each.name !== name),
        'ALREADY_EXISTS',
        `${name} already exists`,
      );
      // The API promises no order.
      versions.splice(versions.length >> 1, 0, {
        name,
        createTime: new Date().toISOString(),
        payload: payloadOf(request, 2 ** 20),
      });
      return { name };
    },
    [`GET ${path}/versions`]: (request, name) =>
      listing(
        'parameterVersions',
        find(name).versions.map(({ payload, ...basic }) => basic),
        request,
      ),
    [`GET ${path}/versions/([\\w-]+)`]: (_request, name, id) => version(name, id),
    [`DELETE ${path}/versions/([\\w-]+)`](_request, name, id) {
      find(name).versions.splice(find(name).versions.indexOf(version(name, id)), 1);
      return {};
    },
  };
}

export async function startGcp() {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const resources = new Map();
  const principals = new Map();
  const issue = (principal) => {
    const token = randomUUID();
    principals.set(token, principal);
    return token;
  };
  function signerOf(jwt) {
    const [header, claims, signature = ''] = jwt.split('.');
    return (
      verify('sha256', Buffer.from(`${header}.${claims}`), publicKey, Buffer.from(signature, 'base64url')) &&
      claimsOf(jwt).iss
    );
  }
  function admit(request) {
    request.isLogin = /^\/v1\/token$|:generateAccessToken$/.test(request.path);
    if (request.path === '/v1/token') return;
    const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
    request.principal = demand(principals.get(token) ?? signerOf(token), 'UNAUTHENTICATED', 'invalid credentials');
  }
  const logins = {
    'POST /v1/token'({ body }) {
      const form = new URLSearchParams(body);
      const { sub, aud } = claimsOf(form.get('subject_token'));
      if (!aud.includes(form.get('audience')))
        throw new Refusal(400, { error: 'invalid_grant', error_description: 'wrong audience' });
      return { access_token: issue(sub), token_type: 'Bearer', expires_in: 3600 };
    },
    'POST /v1/projects/-/serviceAccounts/([^:]+):generateAccessToken': ({ principal }, email) => ({
      accessToken: issue(`${principal} as ${email}`),
      expireTime: new Date(Date.now() + 3_600_000).toISOString(),
    }),
  };
  /** The plaintext of each ciphertext, both as Base64. */
  const wrapped = new Map();
  const kms = {
    'POST /v1/projects/[^/]+/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]+:decrypt': (request) => ({
      plaintext: demand(wrapped.get(bodyOf(request, 'ciphertext').ciphertext), 'INVALID_ARGUMENT', 'Decryption failed'),
    }),
  };
  const server = await serveRoutes(
    { ...logins, ...kms, ...secretManager(resources), ...parameterManager(resources) },
    { admit },
  );
  const keyOf = (email) =>
    JSON.stringify({
      type: 'service_account',
      client_email: email,
      private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    });
  return Object.assign(server, { resources, keyOf, wrapped });
}
