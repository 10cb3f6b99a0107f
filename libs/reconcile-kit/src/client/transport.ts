import type { Dispatcher } from 'undici';
import { isRecord } from '../resources/json.ts';
import { abandonOnAbort, pause } from '../time/waiting.ts';
import type { Connection, Connections, Lane } from './connections.ts';
import { ConnectionError, KubeError, type FailureStatus } from './errors.ts';
import type { Exchange } from './exchanges.ts';

export interface ApiRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** From the server's root, with its query. */
  path: string;
  /** Sent as JSON. */
  body?: unknown;
  contentType?: string;
  accept?: string;
  /** For a pod or Service behind the API server's proxy. */
  headers?: Record<string, string>;
}

export interface Sending {
  lane: Lane;
  signal: AbortSignal;
  /** When the caller stops waiting, on the clock of `performance.now()`. */
  givesUpAt: number;
  /** Runs just before each attempt leaves, and may throw to stop it. */
  guard?: (() => void) | undefined;
}

export function describeRequest({ method, path }: ApiRequest): string {
  return `${method} ${path.split('?', 1).join()}`;
}

/** A proxy in front of the API server answers in its own words, so the body need not be a Status. */
function parseFailure(text: string, code: number): FailureStatus {
  try {
    const status: unknown = JSON.parse(text);
    if (isRecord(status) && status.kind === 'Status') return { ...status, code };
  } catch {
    // Not JSON: reported as text below.
  }
  return { code, message: `HTTP ${code} ${text.trim().slice(0, 200)}` };
}

/** Sends requests. It retries only what the server says was not carried out: 401, once, and 429. */
export class Transport {
  readonly #connections: Connections;
  readonly #userAgent: string;

  constructor(connections: Connections, userAgent: string) {
    this.#connections = connections;
    this.#userAgent = userAgent;
  }

  /** Passes a successful response's body to `consume`. Throws `KubeError`, `ConnectionError` or the abort's reason. */
  async send<Body, T>(
    request: ApiRequest,
    sending: Sending,
    exchange: Exchange<Body>,
    consume: (body: Body) => T | Promise<T>,
  ): Promise<T> {
    try {
      return await consume(await this.#succeed(request, sending, exchange));
    } catch (error) {
      sending.signal.throwIfAborted();
      throw error instanceof KubeError ? error : new ConnectionError(describeRequest(request), error);
    }
  }

  close(): Promise<void> {
    return this.#connections.close();
  }

  async #succeed<Body>(request: ApiRequest, sending: Sending, exchange: Exchange<Body>): Promise<Body> {
    let connection = this.#connections.fresh ?? (await this.#connect(false, sending.signal));
    let reauthenticated = false;
    for (;;) {
      sending.guard?.();
      sending.signal.throwIfAborted();
      const answer = await exchange(connection.lanes[sending.lane], this.#onWire(request, connection), sending.signal);
      if ('body' in answer) return answer.body;
      const { statusCode, headers, text } = answer;
      const failure = parseFailure(text, statusCode);
      const retryAfterMs = (Number(headers['retry-after']) || 1) * 1000;
      if (statusCode === 401 && !reauthenticated) {
        reauthenticated = true;
        connection = await this.#connect(true, sending.signal);
      } else if (statusCode === 429 && performance.now() + retryAfterMs < sending.givesUpAt) {
        await pause(retryAfterMs, sending.signal);
      } else {
        throw new KubeError(describeRequest(request), failure);
      }
    }
  }

  async #connect(rejected: boolean, signal: AbortSignal): Promise<Connection> {
    try {
      return await abandonOnAbort(this.#connections.refresh(rejected), signal);
    } catch (error) {
      this.#connections.abandonRefresh();
      throw error;
    }
  }

  #onWire(request: ApiRequest, connection: Connection): Dispatcher.DispatchOptions {
    const { server, headers } = connection.credentials;
    return {
      origin: server.origin,
      method: request.method,
      path: server.pathname.replace(/\/$/, '') + request.path,
      headers: {
        ...request.headers,
        ...headers,
        'user-agent': this.#userAgent,
        accept: request.accept ?? 'application/json',
        'content-type': request.contentType ?? 'application/json',
      },
      body: request.body === undefined ? null : JSON.stringify(request.body),
    };
  }
}
