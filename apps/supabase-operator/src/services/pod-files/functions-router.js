// The edge runtime's main service: it checks a request's token, and hands the request to the function that its path names.
// It imports nothing, so that a pod starts with no access to the internet.
/* global Deno, EdgeRuntime */

const env = Deno.env.toObject();

/** The gateway puts the JWT that stands for the request's API key here. */
const apiKeyHeader = 'sb-api-key';
const attempts = 3;

const workerOptions = {
  memoryLimitMb: 150,
  // A worker takes requests in the first half of its life only. The second half must outlast the 150 s that one may take.
  workerTimeoutMs: 400_000,
  context: { supervisor: { requestAbsentTimeoutMs: 60_000 } },
  noModuleCache: false,
  importMapPath: null,
  envVars: Object.entries(env),
};

const gitFolder = env.GIT_FUNCTIONS_FOLDER;
const fromGit = new Map(
  gitFolder ? Object.entries(JSON.parse(await Deno.readTextFile(`${gitFolder}/functions.json`))) : [],
);

const hmac = { name: 'HMAC', hash: 'SHA-256' };
const ecdsa = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const publicKeys = JSON.parse(env.SUPABASE_JWKS ?? '{"keys":[]}').keys.filter(({ kty }) => kty === 'EC');

const bytes = (text) => new TextEncoder().encode(text);
const decode = (part) => Uint8Array.from(atob(part.replaceAll('-', '+').replaceAll('_', '/')), (c) => c.charCodeAt(0));
const parse = (part) => JSON.parse(new TextDecoder().decode(decode(part)));

const refuse = (status, msg) => Response.json({ msg }, { status });

async function isValid(token) {
  try {
    const [header, payload, signature] = token.split('.');
    const { alg, kid } = parse(header);
    if (alg !== 'HS256' && alg !== 'ES256') return false;
    const publicKey = publicKeys.find((jwk) => jwk.kid === kid);
    const key = await (alg === 'HS256'
      ? crypto.subtle.importKey('raw', bytes(env.JWT_SECRET), hmac, false, ['verify'])
      : crypto.subtle.importKey('jwk', publicKey, ecdsa, false, ['verify']));
    const signed = bytes(`${header}.${payload}`);
    if (!(await crypto.subtle.verify(alg === 'HS256' ? hmac : ecdsa, key, decode(signature), signed))) return false;
    const { exp = Infinity, nbf = 0 } = parse(payload);
    return nbf * 1000 <= Date.now() && Date.now() < exp * 1000;
  } catch {
    return false;
  }
}

/** While nobody is signed in, supabase-js sends no bearer token, and its older versions send the `sb_` key, which is no JWT. */
function tokenOf({ headers }) {
  const bearer = (headers.get('authorization') ?? '').replace(/^Bearer\s*/i, '');
  return bearer === '' || bearer.startsWith('sb_') ? (headers.get(apiKeyHeader) ?? '') : bearer;
}

async function isFolder(path) {
  try {
    return (await Deno.stat(path)).isDirectory;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
}

/** A worker can retire between being chosen and being called. The function has not run then, so a new worker may try. */
async function callFunction(options, request) {
  for (let attempt = 1; ; attempt++) {
    // The headers of a request that has arrived cannot be changed, and neither can those of its clone.
    const copy = new Request(request.clone());
    copy.headers.delete(apiKeyHeader);
    // The tag ties a request to the client's connection, which streams and WebSockets need. A copy has none.
    EdgeRuntime.applySupabaseTag(request, copy);
    try {
      const worker = await EdgeRuntime.userWorkers.create({ ...workerOptions, ...options });
      return await worker.fetch(copy);
    } catch (error) {
      if (error.name !== 'WorkerAlreadyRetired' || attempt === attempts) throw error;
    }
  }
}

function optionsFromGit({ entrypoint, importMap, staticFiles = [] }) {
  const inFolder = (path) => `${gitFolder}/supabase/${path}`;
  return {
    servicePath: inFolder(entrypoint).replace(/\/[^/]*$/, ''),
    maybeEntrypoint: `file://${inFolder(entrypoint).split('/').map(encodeURIComponent).join('/')}`,
    importMapPath: importMap ? inFolder(importMap) : null,
    staticPatterns: staticFiles.map(inFolder),
  };
}

/** What the function's worker is made from, or nothing if there is no such function. */
async function findFunction(name) {
  if (fromGit.has(name)) return optionsFromGit(fromGit.get(name));
  const servicePath = `${env.FUNCTIONS_FOLDER}/${name}`;
  // A folder such as `_shared` holds code that functions import, and `main` is this router.
  const exists = /^[A-Za-z0-9][\w-]*$/.test(name) && name !== 'main' && (await isFolder(servicePath));
  return exists ? { servicePath } : undefined;
}

async function route(request) {
  const name = new URL(request.url).pathname.split('/')[1];
  // A browser's preflight never has a token.
  const needsToken = (fromGit.get(name)?.verifyJwt ?? env.VERIFY_JWT === 'true') && request.method !== 'OPTIONS';
  if (needsToken && !(await isValid(tokenOf(request)))) return refuse(401, 'No valid token or API key');
  if (!name) return refuse(400, 'The path names no function');
  try {
    const options = await findFunction(name);
    return options ? await callFunction(options, request) : refuse(404, 'No such function');
  } catch (error) {
    return refuse(error.name === 'WorkerRequestIdleTimeout' ? 504 : 500, String(error));
  }
}

// A function that sets no CORS header is open to every origin, like the project's other APIs. Its preflights are
// answered here, and the gateway adds the headers to its other responses.
Deno.serve(async (request) => {
  const method = request.method === 'OPTIONS' && request.headers.get('access-control-request-method');
  const headers = request.headers.get('access-control-request-headers') ?? '';
  const response = await route(request);
  if (!method || [...response.headers.keys()].some((name) => name.startsWith('access-control-'))) return response;
  await response.body?.cancel();
  return new Response(null, {
    status: 204,
    headers: {
      'Access-Control-Allow-Origin': '*',
      'Access-Control-Allow-Methods': method,
      'Access-Control-Allow-Headers': headers,
      'Access-Control-Max-Age': '3600',
    },
  });
});
