import { abandonOnAbort, messageOf, pause, type Logger } from '@trimtab/reconcile-kit';
import { Redis, type RedisOptions } from 'ioredis';
import { redisOptionsOf, type SentinelOptions } from './redis-options.ts';

const probeEveryMs = 1000;
/** How a former primary answers a write, and ends a blocking read. Redis 6 wraps a script's error in more text. */
const demoted = /READONLY|UNBLOCKED/;
/** What `reconnectOnError` returns to have the command sent again on the new connection. */
const reconnectAndResend = 2;

/** One app's connections to Redis. They retry for ever, follow a failover, and log each outage's start and end once. */
export class RedisConnections {
  readonly #url: string;
  readonly #options: RedisOptions;
  readonly #log: Logger;
  readonly #connections: Redis[] = [];
  #isFailing = false;
  #stopping: AbortSignal | undefined;

  constructor(url: string, sentinel: SentinelOptions | undefined, log: Logger) {
    this.#url = url;
    this.#options = redisOptionsOf(new URL(url), sentinel);
    this.#log = log;
  }

  /** The caller disconnects it. */
  open(options: RedisOptions): Redis {
    const reconnectOnError = (error: Error): false | typeof reconnectAndResend => {
      if (!demoted.test(error.message)) return false;
      this.reportFailure(error);
      // A managed failover moves the name to the new primary and leaves connections open, the idle ones too.
      for (const connection of this.#connections) if (connection.status === 'ready') connection.disconnect(true);
      return reconnectAndResend;
    };
    const connection = new Redis(this.#url, { ...this.#options, ...options, reconnectOnError });
    this.#connections.push(connection.on('error', (error) => this.reportFailure(error)));
    return connection;
  }

  reportFailure(error: unknown): void {
    // A server that does not know a command quotes its arguments, and those of AUTH are the password.
    const cause = messageOf(error).replace(/, with args beginning with.*/s, '');
    if (this.#isFailing || this.#stopping?.aborted) this.#log.debug({ cause }, 'a call to Redis failed');
    else this.#log.warn({ cause }, 'Redis is failing; until it is back, only sweeps carry changes');
    this.#isFailing = true;
  }

  /** An outage is over when a write succeeds: a replica, or a server that is out of memory, accepts connections too. */
  async watchForRecovery(connection: Redis, probeKey: string, stopping: AbortSignal): Promise<void> {
    this.#stopping = stopping;
    while (!stopping.aborted) {
      await pause(probeEveryMs, stopping);
      if (!this.#isFailing || this.#connections.some(({ status }) => status !== 'ready')) continue;
      try {
        await abandonOnAbort(connection.set(probeKey, '', 'PX', 1), stopping);
        this.#isFailing = false;
        this.#log.info('Redis is back');
      } catch (error) {
        this.reportFailure(error);
      }
    }
  }
}
