import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { onFreePort, startServerProcess, tempFolder } from '@trimtab/testbed';
import { gatewayConfig, type Gateway } from '../../src/gateway/gateway-config.ts';
import { apiKeys } from '../../src/gateway/gateway.ts';
import type { Project } from '../../src/stack/project.ts';
import { ipv6Loopback } from './containers.ts';

export type RunningGateway = Awaited<ReturnType<typeof startGateway>>;

/** The project's gateway on a real nginx, which listens on loopback. */
export async function startGateway(project: Project, options: Pick<Gateway, 'upstreams' | 'trustedProxies'>) {
  const folder = tempFolder('gateway');
  const site = { ...options, scratch: folder.path, guardToken: 'guard', keys: apiKeys(project) };
  // Started by root, nginx runs its worker as nobody.
  chmodSync(folder.path, 0o755);
  return onFreePort(async ({ port, release }) => {
    folder.write({
      'nginx.conf': gatewayConfig({ ...site, listen: `127.0.0.1:${port}`, accessLog: join(folder.path, 'access.log') }),
      'resolver.conf': 'resolver 127.0.0.1;',
      'listen-ipv6.conf': ipv6Loopback === '::1' ? `listen [::1]:${port};` : '',
    });
    const url = `http://127.0.0.1:${port}`;
    const { stop } = await startServerProcess({
      program: join(process.execPath, '../../sbin/nginx'),
      args: ['-g', 'user nobody nogroup;', '-e', 'stderr', '-c', join(folder.path, 'nginx.conf')],
      log: join(folder.path, 'nginx.log'),
      stopSignal: 'SIGTERM',
      ready: () => fetch(`${url}/healthz`),
    });

    /** Unlike `fetch`, this sends the path as it is given. */
    async function call(path: string, headers = {}, method = 'GET', host = '127.0.0.1') {
      const [response] = await once(request({ host, port, path, headers, method }).end(), 'response');
      const text = Buffer.concat(await response.toArray()).toString();
      return { status: response.statusCode, answered: response.headers, ...(text.startsWith('{') && JSON.parse(text)) };
    }
    return { url, folder, call, stop: () => stop().finally(release).finally(folder.remove) };
  });
}
