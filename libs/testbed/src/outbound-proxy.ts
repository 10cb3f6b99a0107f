import { once } from 'node:events';
import { createServer, request, type IncomingMessage } from 'node:http';
import { connect, type AddressInfo, type Socket } from 'node:net';
import { pipeline } from 'node:stream';

export interface OutboundProxy {
  /** Holds the user and password that it demands. */
  url: string;
  /** What it has let through: `CONNECT host:port`, or a method and a URL. */
  passed: string[];
  /** Lets requests through to a test's server on 127.0.0.1, and returns a URL of it that only the proxy can reach. */
  expose: (serverUrl: string) => string;
  stop: () => void;
}

/** Nothing listens here, so a client that goes round the proxy is refused without leaving the machine. */
const exposedHost = '127.0.0.2';
const [user, password] = ['trimtab', 'p@ss word'];
const isSignedIn = ({ headers }: IncomingMessage): boolean =>
  headers['proxy-authorization'] === `Basic ${btoa(`${user}:${password}`)}`;
/** git sends its password only once it is asked for it. */
const challenge =
  'HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="test"\r\nConnection: close\r\n\r\n';
const ignore = (): void => undefined;

/** A forward proxy, as HTTPS_PROXY and HTTP_PROXY name one. It connects to nothing but the servers that it exposes. */
export async function startOutboundProxy(): Promise<OutboundProxy> {
  const passed: string[] = [];
  const ports = new Set<string>();
  const sockets = new Set<Socket>();

  /** The port to connect to, if the request may pass. */
  function admit({ method = '', url = '' }: IncomingMessage): number | undefined {
    const target = URL.parse(method === 'CONNECT' ? `tcp://${url}` : url);
    if (target?.hostname !== exposedHost || !ports.has(target.port)) return undefined;
    passed.push(`${method} ${url}`);
    return Number(target.port);
  }

  const server = createServer((incoming, response) => {
    if (!isSignedIn(incoming)) return void incoming.socket.end(challenge);
    const port = admit(incoming);
    if (port === undefined) return void response.writeHead(403).end();
    const { method, headers, url = '' } = incoming;
    const { pathname, search } = new URL(url);
    const outgoing = request({ host: '127.0.0.1', port, method, headers, path: pathname + search, agent: false });
    outgoing.on('error', () => response.destroy());
    outgoing.on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)));
    incoming.pipe(outgoing);
  });
  server.keepAliveTimeout = 0;
  server.on('connection', (socket) => sockets.add(socket.on('error', ignore)));
  server.on('connect', (incoming: IncomingMessage, client: Socket) => {
    if (!isSignedIn(incoming)) return void client.end(challenge);
    const port = admit(incoming);
    if (port === undefined) return void client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    pipeline(client, connect(port, '127.0.0.1'), client, ignore);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://${user}:${encodeURIComponent(password)}@127.0.0.1:${(server.address() as AddressInfo).port}`,
    passed,
    expose(serverUrl) {
      ports.add(new URL(serverUrl).port);
      return serverUrl.replace('127.0.0.1', exposedHost);
    },
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
