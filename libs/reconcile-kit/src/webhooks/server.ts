import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { Counter, Histogram, Meter } from '@opentelemetry/api';
import type { Logger } from 'pino';
import type { CertifiedKey } from '../certificates/issue.ts';
import { messageOf } from '../client/errors.ts';
import { abandonOnAbort, deadline, pause, settleWithin } from '../time/waiting.ts';

export interface Route {
  path: string;
  mostBytes: number;
  timeoutSeconds: number;
  /** Gives the JSON to answer with. */
  answer: (body: string, signal: AbortSignal) => unknown;
}

/** The caller is at fault, and not the webhook. */
export class BadRequestError extends Error {
  override readonly name = 'BadRequestError';
  readonly code: number;

  constructor(message: string, code = 400) {
    super(message);
    this.code = code;
  }
}

/**
 * The API server closes a connection after 90 idle seconds. It does not repeat a call that fails because we closed
 * one at the moment of its use, so it must be the one to close.
 */
const keepAliveTimeout = 120_000;
/** For that reason too, a replica that stops first spends this long asking its callers to close. */
const drainMs = 1000;
const lastAnswersMs = 3000;
const secondsBuckets = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

async function readBody(request: IncomingMessage, mostBytes: number): Promise<string> {
  const tooLarge = (): Error => new BadRequestError(`a request may have at most ${mostBytes} bytes`, 413);
  if (Number(request.headers['content-length']) > mostBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > mostBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** The HTTPS server of one replica. It listens from when it has a certificate, so `GET /readyz` says that it can serve. */
export class WebhookServer {
  readonly #log: Logger;
  readonly #routes = new Map<string, Route>();
  readonly #server: Server;
  readonly #hasCertificate = Promise.withResolvers<undefined>();
  readonly #requests: Counter;
  readonly #latency: Histogram;
  #isDraining = false;
  #failure: string | undefined;

  constructor(log: Logger, meter: Meter) {
    this.#log = log;
    this.#server = createServer({ keepAliveTimeout }, (request, response) => void this.#respond(request, response));
    this.#requests = meter.createCounter('controller_runtime_webhook_requests_total', {
      description: 'Calls of a webhook, by HTTP status',
    });
    this.#latency = meter.createHistogram('controller_runtime_webhook_latency_seconds', {
      description: 'How long a webhook took to answer',
      advice: { explicitBucketBoundaries: secondsBuckets },
    });
  }

  get problem(): string | undefined {
    return this.#server.listening ? undefined : (this.#failure ?? 'the webhooks are not being served yet');
  }

  add(route: Route): void {
    this.#routes.set(route.path, route);
    // A series that first appears at 1 shows no increase, and would hide the first error.
    for (const code of ['200', '500']) this.#requests.add(0, { webhook: route.path, code });
  }

  /** Open connections go on as they are. */
  useCertificate({ certificate, key }: CertifiedKey): void {
    this.#server.setSecureContext({ cert: certificate, key });
    this.#hasCertificate.resolve(undefined);
  }

  async run(listening: { host?: string | undefined; port: number }, signal: AbortSignal): Promise<void> {
    await abandonOnAbort(this.#hasCertificate.promise, signal);
    try {
      await once(this.#server.listen(listening), 'listening');
    } catch (error) {
      this.#failure = `cannot serve the webhooks: ${messageOf(error)}`;
      throw error;
    }
    if (!signal.aborted) await once(signal, 'abort');
    this.#isDraining = true;
    await pause(drainMs);
    await settleWithin(once(this.#server.close(), 'close'), lastAnswersMs);
    this.#server.closeAllConnections();
  }

  async #respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (request.url ?? '').split('?', 1);
    const route = this.#routes.get(path);
    const startedAt = performance.now();
    const send = (code: number, type: string, body: string): void => {
      // What is left of a refused body would be read as the next request.
      if (this.#isDraining || (code !== 200 && !request.complete)) response.setHeader('connection', 'close');
      response.writeHead(code, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body);
      if (route === undefined) return;
      this.#requests.add(1, { webhook: path, code: String(code) });
      this.#latency.record((performance.now() - startedAt) / 1000, { webhook: path });
    };
    try {
      if (path === '/readyz') send(this.#isDraining ? 503 : 200, 'text/plain', this.#isDraining ? 'stopping' : 'ok');
      else if (route) send(200, 'application/json', JSON.stringify(await this.#answer(route, request)));
      else throw new BadRequestError('this release of the operator has no such webhook', 404);
    } catch (error) {
      if (!(error instanceof BadRequestError)) this.#log.error({ webhook: path, err: error }, 'a webhook failed');
      send(error instanceof BadRequestError ? error.code : 500, 'text/plain', messageOf(error));
    }
  }

  async #answer(route: Route, request: IncomingMessage): Promise<unknown> {
    if (request.method !== 'POST') throw new BadRequestError('a webhook takes POST', 405);
    // In real time, like the API server's own deadline.
    const { signal, clear } = deadline(route.timeoutSeconds * 1000, `the webhook ${route.path}`);
    try {
      const answer = readBody(request, route.mostBytes).then((body) => route.answer(body, signal));
      return await abandonOnAbort(answer, signal);
    } finally {
      clear();
    }
  }
}
