/** The edge runtime's main service, which hands each request to the function it names. It downloads nothing. */
export const functionsRouter = String.raw`const env = Deno.env.toObject();
const bytes = (text) => new TextEncoder().encode(text);
const decode = (part) => Uint8Array.from(atob(part.replaceAll('-', '+').replaceAll('_', '/')), (c) => c.charCodeAt(0));
const parse = (part) => JSON.parse(new TextDecoder().decode(decode(part)));
const fail = (status, msg) => Response.json({ msg }, { status });

const hmac = { name: 'HMAC', hash: 'SHA-256' };
const ecdsa = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const publicKeys = JSON.parse(env.SUPABASE_JWKS ?? '{"keys":[]}').keys.filter(({ kty }) => kty === 'EC');

async function isValid(token) {
  try {
    const [header, payload, signature] = token.split('.');
    const { alg, kid } = parse(header);
    if (alg !== 'HS256' && alg !== 'ES256') return false;
    const key = await (alg === 'HS256'
      ? crypto.subtle.importKey('raw', bytes(env.JWT_SECRET), hmac, false, ['verify'])
      : crypto.subtle.importKey('jwk', publicKeys.find((jwk) => jwk.kid === kid), ecdsa, false, ['verify']));
    const signed = bytes(header + '.' + payload);
    if (!(await crypto.subtle.verify(alg === 'HS256' ? hmac : ecdsa, key, decode(signature), signed))) return false;
    const { exp = Infinity, nbf = 0 } = parse(payload);
    return nbf * 1000 <= Date.now() && Date.now() < exp * 1000;
  } catch {
    return false;
  }
}

Deno.serve(async (request) => {
  if (env.VERIFY_JWT === 'true' && request.method !== 'OPTIONS') {
    const bearer = (request.headers.get('authorization') ?? '').replace(/^Bearer /i, '');
    // An opaque key is no JWT. The gateway sends the one that it stands for.
    const token = bearer.startsWith('sb_') ? (request.headers.get('sb-api-key') ?? '') : bearer;
    if (!(await isValid(token))) return fail(401, 'No valid token in the Authorization header');
  }
  const name = new URL(request.url).pathname.split('/')[1];
  if (!name) return fail(400, 'The path names no function');
  if (!/^[A-Za-z0-9][\w-]*$/.test(name) || name === 'main') return fail(404, 'No such function');
  try {
    const worker = await EdgeRuntime.userWorkers.create({
      servicePath: '/home/deno/functions/' + name,
      memoryLimitMb: 150,
      workerTimeoutMs: 60000,
      noModuleCache: false,
      importMapPath: null,
      envVars: Object.entries(env),
    });
    return await worker.fetch(request);
  } catch (error) {
    return fail(500, String(error));
  }
});
`;
