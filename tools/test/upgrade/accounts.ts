import { expect, test } from '@jest/globals';
import { callController, patiently } from './cluster.ts';
import { untilDatabaseAnswers } from './database.ts';
import { acrossUpgrade, adminPassword } from './upgrade.ts';

const call = (route: string, options) => callController('supabase-operator', route, options);
const logIn = () => call('POST /api/v1/auth/login', { body: { username: 'admin', password: adminPassword } });

async function bodyOf(answer: ReturnType<typeof call>, status = 200) {
  expect(await answer).toMatchObject({ status });
  return (await answer).body;
}

const upgraded = acrossUpgrade({
  async fill() {
    await untilDatabaseAnswers();
    const { token, user } = await patiently(() => bodyOf(logIn()));
    const issue = (body) => bodyOf(call('POST /api/v1/auth/api-keys', { token, body }), 201);
    const kept = await issue({ name: 'ci', expires_at: '2999-01-01T00:00:00Z' });
    const revoked = await issue({ name: 'leaked' });
    await bodyOf(call(`DELETE /api/v1/auth/api-keys/${revoked.api_key.id}`, { token }));
    return { user, token, key: kept.key, revokedKey: revoked.key };
  },
  observe: ({ token }) => patiently(() => bodyOf(call('GET /api/v1/auth/api-keys', { token }))),
});

test.concurrent('an account keeps its password, its login token and its API keys', async () => {
  const { stored, before, after } = upgraded();
  const { user, token, key, revokedKey } = stored;
  expect(before.api_keys).toMatchObject([{ name: 'ci' }]);
  expect(after).toMatchObject(before);
  expect(await logIn()).toMatchObject({ status: 200, body: { user } });
  expect(await call('GET /api/v1/auth/me', { token })).toMatchObject({ status: 200, body: { user } });
  expect(await call('GET /api/v1/auth/me', { token: key })).toMatchObject({ status: 200, body: { user } });
  expect(await call('GET /api/v1/auth/me', { token: revokedKey })).toMatchObject({ status: 401 });
});
