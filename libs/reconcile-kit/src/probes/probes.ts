import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../client/errors.ts';
import type { Manager } from '../manager.ts';
import type { Metrics } from './metrics.ts';

export interface ProbeAnswer {
  status: number;
  contentType: string;
  body: string;
}

export interface ProbeOptions {
  /** Without it there is no `/metrics`. */
  metrics?: Pick<Metrics, 'scrape'>;
  /** Default 8081. 0 takes any free one. */
  port?: number;
  /** Default: every address. */
  host?: string;
}

export interface ProbeServer {
  port: number;
  /** Call it once the manager has stopped, so that metrics can be scraped throughout the drain. */
  close: () => Promise<void>;
}

/** Released controllers answer in this shape, which is that of Nest's Terminus, and scripts may read it. */
function health(status: 'ok' | 'error' | 'shutting_down', info: object = {}, error: object = {}): ProbeAnswer {
  const body = JSON.stringify({ status, info, error, details: { ...info, ...error } });
  return { status: status === 'ok' ? 200 : 503, contentType: 'application/json; charset=utf-8', body };
}

function readiness({ problems, leading, share, stopping }: Manager): ProbeAnswer {
  if (problems.length > 0) return health('error', {}, { controllers: { problems, status: 'down' } });
  return health(stopping ? 'shutting_down' : 'ok', { controllers: { leading, share, status: 'up' } });
}

/** What answers a GET of each path, for a server of your own. `serveProbes` brings a server along. */
export function probes(
  manager: Manager,
  metrics?: ProbeOptions['metrics'],
): Map<string, () => ProbeAnswer | Promise<ProbeAnswer>> {
  const routes = new Map<string, () => ProbeAnswer | Promise<ProbeAnswer>>([
    // It checks nothing outside the process, since a restart would cure none of that.
    ['/healthz', () => health('ok')],
    ['/readyz', () => readiness(manager)],
  ]);
  if (metrics) {
    const contentType = 'text/plain; version=0.0.4; charset=utf-8';
    routes.set('/metrics', async () => ({ status: 200, contentType, body: await metrics.scrape() }));
  }
  return routes;
}

/** Serves `/healthz`, `/readyz` and `/metrics`. Call it before `start`, so that `/readyz` can say what is awaited. */
export async function serveProbes(manager: Manager, options: ProbeOptions = {}): Promise<ProbeServer> {
  const { metrics, port = 8081, host } = options;
  const routes = probes(manager, metrics);
  const answer = async (method = '', url = ''): Promise<ProbeAnswer> => {
    const route = ['GET', 'HEAD'].includes(method) ? routes.get(url.split('?', 1).join()) : undefined;
    if (route) return route();
    return { status: 404, contentType: 'text/plain', body: `GET one of ${[...routes.keys()].join(', ')}\n` };
  };
  const server = createServer((request, response) => {
    answer(request.method, request.url).then(
      ({ status, contentType, body }) => response.writeHead(status, { 'content-type': contentType }).end(body),
      (error: unknown) => {
        manager.log.error({ cause: messageOf(error) }, 'could not answer a probe');
        response.writeHead(500).end();
      },
    );
  });
  await once(server.listen({ port, host }), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
