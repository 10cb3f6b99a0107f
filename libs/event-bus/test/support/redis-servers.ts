// Real Redis servers in the arrangements in which they are run in production, on loopback.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { expect } from '@jest/globals';
import { eventually, onFreePort, reservePort, startRedis, startServerProcess, tempFolder } from '@trimtab/testbed';

/** Both servers of a pair take it. It needs escaping in a URL. */
export const sharedPassword = 'p@ss/word#1';

/** A primary and its replica. With `tls`, they replicate over a second port, which `port` then is. */
export async function startReplicatedPair(tls?) {
  const folder = tempFolder('redis-pair');
  if (tls) folder.write(tls);
  const [cert, key] = ['cert', 'key'].map((name) => join(folder.path, name));
  const tlsSettings = [
    ...['tls-cert-file', cert, 'tls-key-file', key, 'tls-ca-cert-file', cert],
    ...['tls-auth-clients', 'no', 'tls-replication', 'yes'],
  ];
  async function start() {
    const server = await startRedis();
    await server.command('acl', 'setuser', 'default', `>${sharedPassword}`);
    await server.command('config', 'set', 'masterauth', sharedPassword, 'repl-diskless-sync-delay', '0');
    if (!tls) return server;
    const { port, release } = await reservePort();
    await server.command('config', 'set', ...tlsSettings, 'tls-port', String(port));
    return { ...server, port, stop: () => server.stop().finally(release) };
  }
  const [primary, replica] = await Promise.all([start(), start()]);
  await replica.command('replicaof', '127.0.0.1', String(primary.port));
  await eventually(async () => expect(await replica.command('info', 'replication')).toContain('link_status:up'));
  const stop = () => Promise.all([primary.stop(), replica.stop()]).finally(folder.remove);
  return { primary, replica, tlsSettings: tls && tlsSettings, stop };
}

/** One Sentinel, which monitors a pair as `shop` and has a quorum by itself. `more` are lines of its configuration. */
export function startSentinel({ primary, tlsSettings }, more = []) {
  const folder = tempFolder('sentinel');
  return onFreePort(async ({ port, release }) => {
    const tls = tlsSettings?.flatMap((name, index) => (index % 2 ? [] : `${name} ${tlsSettings[index + 1]}`));
    const lines = [
      'bind 127.0.0.1 ::1',
      ...(tls ? [...tls, 'port 0', `tls-port ${port}`] : [`port ${port}`]),
      `sentinel monitor shop 127.0.0.1 ${primary.port} 1`,
      `sentinel auth-pass shop ${sharedPassword}`,
      'sentinel down-after-milliseconds shop 1000',
      'sentinel failover-timeout shop 5000',
      ...more,
    ];
    folder.write({ 'sentinel.conf': lines.join('\n') });
    const server = await startServerProcess({
      program: 'redis-server',
      args: ['sentinel.conf', '--sentinel'],
      cwd: folder.path,
      log: join(folder.path, 'log'),
      ready: '+slave',
    });
    return { port, stop: () => server.stop().finally(release).finally(folder.remove) };
  });
}

/**
 * A managed service's endpoint. New connections go to `target`, and open ones stay where they are, as when a name in
 * DNS changes. With `tls`, it ends TLS and notes the name that each client asked for.
 */
export async function startEndpoint(target, { tls, host = '127.0.0.1' } = {}) {
  const sockets = [];
  function forward(client) {
    sockets.push(client);
    endpoint.serverNames.add(client.servername);
    pipeline(client, connect(endpoint.target.port, '127.0.0.1'), client, () => undefined);
  }
  const server = tls ? createTlsServer(tls, forward) : createServer(forward);
  await once(server.listen(0, host), 'listening');
  const endpoint = {
    target,
    port: server.address().port,
    serverNames: new Set(),
    stop: () => (server.close(), sockets.forEach((socket) => socket.destroy())),
  };
  return endpoint;
}
