import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import {
  createServer,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool, type Dispatcher } from 'undici';
import { parse, stringify } from 'yaml';

export interface ProxiedRequest {
  method: string;
  /** With its query. */
  path: string;
  body: string;
  authorization: string | undefined;
  isWatch: boolean;
  isLease: boolean;
  /** Anything but a GET, and apart from the upkeep of Leases and a replica's questions about its own rights. */
  isWrite: boolean;
}

export interface CannedAnswer {
  status: number;
  headers?: OutgoingHttpHeaders;
  body?: string;
}

interface OpenWatch {
  request: ProxiedRequest;
  response: ServerResponse;
  silenced: boolean;
}

interface Kubeconfig {
  clusters: [
    { cluster: { server: string; 'certificate-authority-data'?: string; 'insecure-skip-tls-verify'?: boolean } },
  ];
}

const expiredEvent = { type: 'ERROR', object: { kind: 'Status', code: 410, reason: 'Expired', message: 'too old' } };

function describe({ method = 'GET', url: path = '/', headers }: IncomingMessage, body: Buffer): ProxiedRequest {
  const isLease = path.startsWith('/apis/coordination.k8s.io/');
  const isWatch = /[?&]watch=true/.test(path);
  const isOwnReview = path.startsWith('/apis/authorization.k8s.io/v1/selfsubject');
  const isWrite = method !== 'GET' && !isLease && !isOwnReview;
  return { method, path, body: body.toString(), authorization: headers.authorization, isWatch, isLease, isWrite };
}

/** An HTTP proxy on loopback in front of a real server. It records what passes, and misbehaves on request. */
export class FaultProxy {
  readonly requests: ProxiedRequest[] = [];
  /** Sees each request first. It may delay it, or answer in the server's place. */
  intercept: ((request: ProxiedRequest) => CannedAnswer | undefined | Promise<CannedAnswer | undefined>) | undefined;
  /** Called when the server has carried out a write, before the client hears of it. */
  afterWrite: ((request: ProxiedRequest) => void) | undefined;
  /** Delays the events of all watches but those on Leases. */
  watchLagMs = 0;
  /** While true, those events are lost. Follow it with `expireWatches`, as a real server would. */
  dropsEvents = false;
  /** How many pieces of watch streams were lost in that way. */
  dropped = 0;

  readonly #server: Server;
  readonly #upstream: Pool;
  readonly #watches = new Set<OpenWatch>();
  readonly #gapped = new Set<string>();
  #frozen: PromiseWithResolvers<undefined> | undefined;
  #writesInFlight = 0;

  private constructor(upstream: string, ca: string | undefined) {
    this.#upstream = new Pool(upstream, { connect: { ca }, allowH2: false });
    // Closing an idle connection just as a client reuses it would be a fault that no test asked for.
    this.#server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
      this.#relay(incoming, response).catch(() => response.destroy());
    });
  }

  static async start(upstream: string, ca?: string): Promise<FaultProxy> {
    const proxy = new FaultProxy(upstream, ca);
    await once(proxy.#server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Each write so far, as `METHOD path`, whether or not it changed anything. */
  get writes(): string[] {
    return this.requests.filter(({ isWrite }) => isWrite).map(({ method, path }) => `${method} ${resourceOf(path)}`);
  }

  get isWriting(): boolean {
    return this.#writesInFlight > 0;
  }

  /** Breaks every open connection. */
  cut(): void {
    this.#server.closeAllConnections();
  }

  /** Open watches stay open, and never carry another byte. */
  silenceWatches(): void {
    for (const watch of this.#watches) watch.silenced = true;
  }

  /** Ends open watches with 410 Gone. */
  expireWatches(): void {
    for (const { request, response } of this.#watches) {
      if (!request.isLease && !response.writableEnded) response.end(`${JSON.stringify(expiredEvent)}\n`);
    }
  }

  /** Holds everything, both ways. Requests that were held reach the server on `thaw`, even if the client gave up. */
  freeze(): void {
    this.#frozen ??= Promise.withResolvers();
  }

  thaw(): void {
    this.#frozen?.resolve(undefined);
    this.#frozen = undefined;
  }

  /** From the moment of the call, nothing more passes. */
  async stop(): Promise<void> {
    this.#server.close();
    this.cut();
    await this.#upstream.destroy();
    this.thaw();
  }

  async #relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    const request = describe(incoming, body);
    this.requests.push(request);
    const canned = (await this.intercept?.(request)) ?? this.#refuseResumingOverGap(request);
    if (canned) {
      response.writeHead(canned.status, canned.headers).end(canned.body);
      return;
    }
    await this.#frozen?.promise;
    this.#writesInFlight += Number(request.isWrite);
    const { host, connection, 'transfer-encoding': encoding, ...headers } = incoming.headers;
    const answer = await this.#upstream
      .request({ method: request.method, path: request.path, headers, body })
      .finally(() => (this.#writesInFlight -= Number(request.isWrite)));
    answer.body.on('error', () => undefined);
    if (request.isWrite && answer.statusCode < 300) this.afterWrite?.(request);
    await this.#frozen?.promise;
    response.writeHead(answer.statusCode, answer.headers);
    if (request.isWatch) await this.#stream({ request, response, silenced: false }, answer);
    else response.end(await buffer(answer.body));
  }

  /** A client that lost events while it was between two watches must list again too. */
  #refuseResumingOverGap({ path, isWatch, method }: ProxiedRequest): CannedAnswer | undefined {
    if (method !== 'GET' || !this.#gapped.delete(resourceOf(path)) || !isWatch) return undefined;
    return { status: 200, body: `${JSON.stringify(expiredEvent)}\n` };
  }

  async #stream(watch: OpenWatch, { body }: Dispatcher.ResponseData): Promise<void> {
    const { request, response } = watch;
    let delivered = Promise.resolve();
    const deliver = (send: () => void): void => {
      const due = this.watchLagMs > 0 && !request.isLease ? sleep(this.watchLagMs) : undefined;
      delivered = delivered.then(async () => {
        await due;
        await this.#frozen?.promise;
        if (!watch.silenced && !response.writableEnded) send();
      });
    };
    if (response.destroyed) body.destroy();
    response.flushHeaders();
    response.on('close', () => {
      this.#watches.delete(watch);
      body.destroy();
    });
    this.#watches.add(watch);

    let hasGap = false;
    for await (const chunk of body) {
      hasGap ||= this.dropsEvents && !request.isLease;
      this.dropped += Number(hasGap);
      if (hasGap) this.#gapped.add(resourceOf(request.path));
      else deliver(() => response.write(chunk));
    }
    deliver(() => response.end());
  }
}

function resourceOf(path: string): string {
  return path.split('?', 1).join();
}

/** Starts a proxy in front of a kubeconfig's server, and writes a kubeconfig that goes through it. */
export async function proxyKubeconfig(original: string, copy: (text: string) => void): Promise<FaultProxy> {
  const config = parse(readFileSync(original, 'utf8')) as Kubeconfig;
  const { server, 'certificate-authority-data': ca = '' } = config.clusters[0].cluster;
  const proxy = await FaultProxy.start(server, Buffer.from(ca, 'base64').toString());
  // client-node asks for this flag before it speaks plain HTTP.
  config.clusters[0].cluster = { server: proxy.url, 'insecure-skip-tls-verify': true };
  copy(stringify(config));
  return proxy;
}
