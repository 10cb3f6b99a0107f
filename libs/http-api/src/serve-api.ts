import { once } from 'node:events';
import { SettingsError, type AppContext } from '@trimtab/controller-host';
import { messageOf, settleWithin } from '@trimtab/reconcile-kit';
import type { ApiOptions } from './api-options.ts';
import type { ServerSettings } from './settings.ts';

const drainMs = 4000;

/** Serves a Nest module on `SERVER_PORT`, on every replica, for as long as the manager runs. */
export function serveApi({ manager, settings }: AppContext<ServerSettings>, options: ApiOptions): void {
  const { SERVER_PORT: port, SERVER_HOST: host = settings.HOST, TRUSTED_PROXIES } = settings;
  if (port === 'off') return;

  manager.beforeStart(async () => {
    const { createServer } = await import('./create-server.ts');
    const server = await createServer(manager, options, TRUSTED_PROXIES);
    await server.listen(port, host).catch((error: unknown) => {
      throw new SettingsError(`Bad setting. SERVER_HOST and SERVER_PORT: ${messageOf(error)}`);
    });
    manager.log.info({ address: await server.getUrl() }, 'serving the API');

    manager.whileRunning('serve the API', async (signal) => {
      if (!signal.aborted) await once(signal, 'abort');
      await settleWithin(server.close(), drainMs);
      server.getHttpServer().closeAllConnections();
    });
  });
}
