import { messageOf, type Logger } from '@trimtab/reconcile-kit';
import { Redis, type RedisOptions } from 'ioredis';

export const queuePrefix = 'trimtab';

/** A connection that retries for ever, and logs once per outage. */
export function connectRedis(url: string, log: Logger, options: RedisOptions): Redis {
  const redis = new Redis(url, { retryStrategy: (attempt) => Math.min(attempt * 200, 2000), ...options });
  let reported = false;
  redis.on('ready', () => (reported = false));
  redis.on('error', (error) => {
    if (!reported) log.warn({ cause: messageOf(error) }, 'Redis is away; until it is back, only sweeps carry changes');
    reported = true;
  });
  return redis;
}
