import { afterAll, beforeAll, expect } from '@jest/globals';
import type { ControllerApp } from '@trimtab/controller-host';
import { eventually, startRedis, type Redis } from '@trimtab/testbed';
import { z } from 'zod';
import { SupabaseInstance } from '../../src/api/supabase-instance.ts';
import type { useOperators } from './operators.ts';

const subscribers = {
  'endpoints.changed': 'dns-zone-controller',
  'credentials.changed': 'secret-sync-controller',
};

/** Gives a test file a Redis. Returns a function that starts an operator, and a receiver of one of its events. */
export function useReceivers({ start }: ReturnType<typeof useOperators>) {
  let redis: Redis;
  beforeAll(async () => void (redis = await startRedis()));
  afterAll(() => redis.stop());

  return async (event: keyof typeof subscribers) => {
    const heard: string[] = [];
    const version: ControllerApp = {
      name: subscribers[event],
      settings: z.object({}),
      setUp: ({ events }) =>
        events.subscribe({
          event,
          sources: [SupabaseInstance],
          handle: async (_, source) => void heard.push(source.name),
          sweep: async () => {},
        }),
    };
    const env = { REDIS_URL: redis.url };
    const [operator] = await Promise.all([start(env), start(env, { version })]);
    /** Waits for an event about the instance, and forgets all that were heard. */
    async function expectHeard(name: string) {
      await eventually(() => expect(heard).toContain(name));
      await operator.idle();
      heard.length = 0;
    }
    return { operator, expectHeard };
  };
}
