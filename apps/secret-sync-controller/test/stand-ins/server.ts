import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';

export { loopbackCertificate } from '@trimtab/testbed';

export async function listen(handler, tls?) {
  const server = tls ? createTlsServer(tls, handler) : createServer(handler);
  // On a busy machine, a client could reuse an idle connection just as it is closed.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`,
    stop: () => (server.close(), server.closeAllConnections()),
  };
}

/** Thrown by a route, to answer with an error. */
export class Refusal extends Error {
  constructor(status, body, headers = {}) {
    super('refused');
    Object.assign(this, { status, body, headers });
  }
}

/**
 * Serves routes such as `'GET /things/(\\w+)'`. Any other request is a 501, so that a call which the real API does not
 * define cannot pass for a missing secret. `intercept` may answer in a route's place, as a FaultProxy's does.
 */
export async function serveRoutes(routes, { tls, admit }) {
  const standIn = { requests: [], intercept: undefined };
  async function answer(incoming) {
    const url = new URL(incoming.url, `${tls ? 'https' : 'http'}://${incoming.headers.host}`);
    const { method, headers } = incoming;
    const request = {
      method,
      headers,
      url,
      path: url.pathname,
      query: Object.fromEntries(url.searchParams),
      body: await text(incoming),
    };
    admit(request);
    request.isWrite = method !== 'GET' && !request.isLogin;
    standIn.requests.push(request);
    const canned = request.isLogin ? undefined : standIn.intercept?.(request);
    if (canned) return { ...canned, raw: canned.body };
    for (const [route, handle] of Object.entries(routes)) {
      const match = new RegExp(`^${route}$`).exec(`${method} ${url.pathname}`);
      if (match)
        return {
          status: 200,
          body: handle(request, ...match.slice(1).map((part) => part && decodeURIComponent(part))),
        };
    }
    throw new Refusal(501, { error: { code: 501, message: `the API has no ${method} ${url.pathname}` } });
  }
  const server = await listen((incoming, response) => {
    void answer(incoming)
      .catch((error) =>
        error instanceof Refusal ? error : { status: 500, body: { error: { code: 500, message: error.stack } } },
      )
      .then(({ status, body, headers, raw = JSON.stringify(body) }) =>
        response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(raw),
      );
  }, tls);
  return Object.assign(standIn, server);
}

/** Pages are short, so that every listing in a test has several. */
export function pageOf(items, token) {
  const start = Number(token ?? 0);
  return { items: items.slice(start, start + 3), next: start + 3 < items.length ? String(start + 3) : undefined };
}

export function claimsOf(jwt) {
  return JSON.parse(Buffer.from(jwt.split('.')[1], 'base64url').toString());
}
