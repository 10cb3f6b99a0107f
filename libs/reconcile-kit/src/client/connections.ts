import { Pool, ProxyAgent, type Dispatcher } from 'undici';
import { sameJson } from '../resources/json.ts';
import type { Credentials, CredentialSource } from './credentials.ts';

/** Each lane has connections of its own, so that neither watches nor a burst of writes can delay a lease's renewal. */
export type Lane = 'call' | 'watch' | 'lease';

const connectionLimits: Record<Lane, number | null> = { call: 64, watch: null, lease: 4 };
const credentialsLifeMs = 10_000;

export interface Connection {
  credentials: Credentials;
  lanes: Record<Lane, Dispatcher>;
}

function openLanes({ server, proxyUrl, tls }: Credentials): Record<Lane, Dispatcher> {
  const open = (lane: Lane): Dispatcher => {
    // HTTP/2 would put 100 streams on one connection, and one dead connection would stall them all.
    const options = { connections: connectionLimits[lane], allowH2: false };
    return proxyUrl === undefined
      ? new Pool(server.origin, { ...options, connect: tls })
      : new ProxyAgent({ ...options, uri: proxyUrl, requestTls: tls });
  };
  return { call: open('call'), watch: open('watch'), lease: open('lease') };
}

function sameEndpoint(left: Credentials, right: Credentials): boolean {
  const identify = ({ server, proxyUrl, tls }: Credentials): unknown => [server.origin, proxyUrl, JSON.stringify(tls)];
  return sameJson(identify(left), identify(right));
}

/** Keeps pools open with current credentials, and replaces them when a certificate or the address changes. */
export class Connections {
  readonly #source: Pick<CredentialSource, 'read'>;
  #current: Connection | undefined;
  #refreshing: Promise<Connection> | undefined;
  #staleAt = 0;
  #closed = false;

  constructor(source: Pick<CredentialSource, 'read'>) {
    this.#source = source;
  }

  /** The connection to use, unless its credentials are due to be read again. */
  get fresh(): Connection | undefined {
    return performance.now() < this.#staleAt ? this.#current : undefined;
  }

  /** Callers that arrive together share one read, so a burst of 401s runs a plug-in once. */
  refresh(rejected: boolean): Promise<Connection> {
    this.#refreshing ??= this.#reconnect(rejected).finally(() => (this.#refreshing = undefined));
    return this.#refreshing;
  }

  /** Gives up on a read that hangs, so that the next call starts another. */
  abandonRefresh(): void {
    this.#refreshing = undefined;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(Object.values(this.#current?.lanes ?? {}).map((lane) => lane.destroy()));
  }

  async #reconnect(rejected: boolean): Promise<Connection> {
    const credentials = await this.#source.read(rejected);
    if (this.#closed) throw new Error('the client is closed');
    const previous = this.#current;
    const reusable = previous !== undefined && sameEndpoint(previous.credentials, credentials);
    // Closing lets the calls in flight finish.
    if (!reusable) for (const lane of Object.values(previous?.lanes ?? {})) lane.close(() => undefined);
    this.#current = { credentials, lanes: reusable ? previous.lanes : openLanes(credentials) };
    this.#staleAt = performance.now() + credentialsLifeMs;
    return this.#current;
  }
}
