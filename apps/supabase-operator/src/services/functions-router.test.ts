import { compileFunction } from 'node:vm';
import { expect, test } from '@jest/globals';
import { newProject } from '../../test/support/project.ts';
import { signWithSecret } from '../keys/tokens.ts';
import { functionsRouter } from './functions-router.ts';

const { keys } = await newProject();

/** Runs the router with the two objects that the edge runtime gives it. */
async function call(path: string, headers = {}, { method = 'GET', verify = 'true' } = {}) {
  const env = { VERIFY_JWT: verify, JWT_SECRET: keys['jwt-secret'], SUPABASE_JWKS: keys['jwt-jwks'] };
  let handle;
  const deno = { env: { toObject: () => env }, serve: (handler) => (handle = handler) };
  const runtime = { userWorkers: { create: async ({ servicePath }) => ({ fetch: () => new Response(servicePath) }) } };
  compileFunction(functionsRouter, ['Deno', 'EdgeRuntime'])(deno, runtime);
  const response = await handle(new Request(`http://functions${path}`, { method, headers }));
  return response.ok ? response.text() : response.status;
}

const bearer = (token?: string) => ({ authorization: `Bearer ${token}` });
const hello = '/home/deno/functions/hello';

test('a valid token of either kind reaches the function that the path names', async () => {
  expect(await call('/hello/more', bearer(keys['anon-key']))).toBe(hello);
  expect(await call('/hello', { ...bearer(keys['publishable-key']), 'sb-api-key': keys['anon-key-es256'] })).toBe(
    hello,
  );
  expect(await call('/', bearer(keys['anon-key']))).toBe(400);
  expect(await call('/main', bearer(keys['anon-key']))).toBe(404);
});

test('a missing, foreign or expired token is refused, unless checking is off or it is a preflight', async () => {
  expect(await call('/hello')).toBe(401);
  expect(await call('/hello', bearer(await signWithSecret('anon', 'x'.repeat(32), new Date())))).toBe(401);
  expect(await call('/hello', bearer(await signWithSecret('anon', keys['jwt-secret'], new Date(0))))).toBe(401);
  expect(await call('/hello', {}, { method: 'OPTIONS' })).toBe(hello);
  expect(await call('/hello', {}, { verify: 'false' })).toBe(hello);
});
