import { isIP } from 'node:net';
import { unescape } from 'node:querystring';
import type { RedisOptions } from 'ioredis';

export interface SentinelOptions {
  /** The name under which Sentinel monitors the primary. */
  master: string;
  /** More Sentinels than the one in the URL, each as `HOST:PORT`. */
  addresses?: readonly string[] | undefined;
  username?: string | undefined;
  /** Default: the password in the URL. A Sentinel that demands none accepts any. */
  password?: string | undefined;
}

const sentinelPort = 26_379;
const sentinelTimeoutMs = 3000;

const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');
const retryDelayMs = (attempt: number): number => Math.min(attempt * 200, 2000);

/** What ioredis needs beside the URL, from which it takes the address, the user, the password and the database. */
export function redisOptionsOf(url: URL, sentinel: SentinelOptions | undefined): RedisOptions {
  const host = hostOf(url);
  // Node sends no server name unless it is given one, and a managed Redis may route by it. An address cannot be one.
  const tls = url.protocol === 'rediss:' ? { servername: isIP(host) === 0 ? host : undefined } : undefined;
  // By default ioredis gives the server 2 s to close its end, on a timer that keeps a stopped process alive.
  const direct = { tls, retryStrategy: retryDelayMs, disconnectTimeout: 0 };
  if (sentinel === undefined) return direct;

  const urls = [url, ...(sentinel.addresses ?? []).map((address) => new URL(`redis://${address}`))];
  return {
    ...direct,
    name: sentinel.master,
    sentinels: urls.map((each) => ({ host: hostOf(each), port: Number(each.port || sentinelPort) })),
    sentinelUsername: sentinel.username,
    sentinelPassword: sentinel.password ?? unescape(url.password),
    sentinelTLS: tls,
    enableTLSForSentinelMode: tls !== undefined,
    sentinelRetryStrategy: retryDelayMs,
    sentinelCommandTimeout: sentinelTimeoutMs,
    // A primary whose node is lost closes no connection, so only the Sentinels' announcement tells of the failover.
    failoverDetector: true,
  };
}
