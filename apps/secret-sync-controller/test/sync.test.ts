import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { SupabaseSource } from '@trimtab/event-bus';
import { eventually, startRedis } from '@trimtab/testbed';
import { encrypt, profile } from './fixtures/sops.ts';
import { containing, startWorld } from './fixtures/world.ts';

let world, redis;

beforeAll(async () => {
  world = await startWorld();
  redis = world.own(await startRedis());
  await world.startApp({ REDIS_URL: redis.url }, { events: { sweepEveryMs: 2000 } });
});

afterAll(() => world?.stop());

describe('the path', () => {
  it.concurrent('a SOPS file in a Flux artifact reaches Vault', async () => {
    const team = await world.team();
    const file = await encrypt('a.env', 'DB_PASSWORD=p#q $x\n', world.key);
    await team.sync({ [profile('shop')]: file }, { secretsSynced: 1, decryptionStatus: 'Success' });
    expect(await team.stored()).toEqual({ 'shop-DB_PASSWORD': 'p#q $x' });
  });

  it.concurrent("a SupabaseInstance's exported keys reach Vault", async () => {
    const team = await world.team();
    await team.configure({ sourceRef: { kind: 'SupabaseInstance', name: 'shop' } });
    await team.expectStatus({ phase: 'Pending', description: containing('does not exist') });
    await team.secret('shop-secrets', { 'anon-key': 'anon', 'jwt-secret': 'private' });
    await world.client.create(SupabaseSource, {
      metadata: { name: 'shop' },
      spec: { exportCredentialsTo: [team.namespace] },
    });
    const status = {
      credentialsSecretRef: team.ref('shop-secrets'),
      exportedKeys: ['anon-key'],
      credentialsVersion: '1',
    };
    await world.client.patch(SupabaseSource, { name: 'shop' }, { status }, 'status');
    await eventually(async () => expect(await team.stored()).toEqual({ 'shop-anon-key': 'anon' }));
  });
});
