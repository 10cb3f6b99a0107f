// Stands in for the gateway and the services behind it, as far as `trimtab verify` uses them. It checks each key, and
// keeps what it is given, so that a test can see what is left. Rows are in a real Postgres.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';

export const keys = { anonKey: 'anon', serviceKey: 'service_role' };

function serveChannels(socket) {
  let hearsItself = false;
  socket.on('message', (frame, isBinary) => {
    if (!isBinary) {
      const [join, ref, topic, event, payload] = JSON.parse(frame);
      if (event === 'phx_join') hearsItself = payload.config.broadcast.self;
      return socket.send(JSON.stringify([join, ref, topic, 'phx_reply', { status: 'ok', response: {} }]));
    }
    // A broadcast: its kind, five lengths and an encoding, those five fields, and the payload.
    let at = 7;
    const [, , topic, event] = [...frame.subarray(1, 6)].map((length) => frame.toString('utf8', at, (at += length)));
    const payload = { type: 'broadcast', event, payload: JSON.parse(frame.toString('utf8', at)) };
    if (hearsItself) socket.send(JSON.stringify([null, null, topic, 'broadcast', payload]));
  });
}

export async function startStandInProject(postgres) {
  const [users, buckets, broken] = [new Map(), new Map(), new Set<string>()];
  const sessionOf = (user) => ({ access_token: 'token', refresh_token: 'refresh', expires_in: 3600, user });
  const refuse = (message) => {
    throw new Error(message);
  };
  const asRole = (role, sql) => postgres.psql(`set role ${role}; ${sql}`);
  const forService = {
    'POST /auth/v1/admin/generate_link': ({ json }) => {
      const user = { id: randomUUID(), email: json().email };
      users.set(user.id, { user, password: json().password, confirmed: false });
      return { ...user, hashed_token: `hash-${user.id}` };
    },
    'GET /auth/v1/admin/users/(.+)': (_, id) => users.get(id).user,
    'DELETE /auth/v1/admin/users/(.+)': (_, id) => (users.delete(id) ? {} : refuse('no such user')),
    'POST /storage/v1/bucket': ({ json }) => buckets.set(json().id, new Map()) && {},
    'DELETE /storage/v1/bucket/(\\w+)': (_, id) => (buckets.get(id).size ? refuse('not empty') : buckets.delete(id)),
    'POST /storage/v1/object/(\\w+)/(.+)': ({ body }, id, path) => buckets.get(id).set(path, body) && {},
    'GET /storage/v1/object/(\\w+)/(.+)': (_, id, path) => buckets.get(id).get(path),
    'DELETE /storage/v1/object/(\\w+)': ({ json }, id) => json().prefixes.map((path) => buckets.get(id).delete(path)),
  };
  const forAll = {
    'POST /auth/v1/verify': ({ json }) => {
      const account = users.get(json().token_hash.replace('hash-', ''));
      account.confirmed = true;
      return sessionOf(account.user);
    },
    'POST /auth/v1/token': ({ json }) => {
      const account = [...users.values()].find(({ user }) => user.email === json().email);
      return account.confirmed && account.password === json().password ? sessionOf(account.user) : refuse('bad login');
    },
    'GET /rest/v1/(\\w+)': ({ role }, table) => asRole(role, `select coalesce(json_agg(t), '[]') from ${table} t`),
    'POST /rest/v1/(\\w+)': ({ role, json }, table) => asRole(role, `insert into ${table} values ('${json().word}')`),
  };

  async function answer(request) {
    const [body, role] = [await text(request), request.headers.apikey];
    const line = `${request.method} ${request.url.split('?')[0]}`;
    if (!Object.values(keys).includes(role)) refuse('no API key');
    if ([...broken].some((start) => line.startsWith(start))) refuse('out of order');
    for (const [pattern, handle] of Object.entries({ ...forAll, ...(role === keys.serviceKey && forService) })) {
      const match = new RegExp(`^${pattern}$`).exec(line);
      if (match) return handle({ role, body, json: () => JSON.parse(body) }, ...match.slice(1));
    }
    return refuse(`${role} may not ${line}`);
  }

  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    answer(request).then(
      (result) => response.end(typeof result === 'string' ? result : JSON.stringify(result)),
      ({ message }) => response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ message })),
    );
  });
  const sockets = new WebSocketServer({ server, path: '/realtime/v1/websocket' }).on('connection', serveChannels);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    apiUrl: `http://127.0.0.1:${server.address().port}`,
    /** Requests that start so are refused. */
    broken,
    leftovers: async () => [
      ...users.keys(),
      ...buckets.keys(),
      ...(await postgres.psql("select tablename from pg_tables where schemaname = 'public'"))
        .split('\n')
        .filter(Boolean),
    ],
    stop() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
