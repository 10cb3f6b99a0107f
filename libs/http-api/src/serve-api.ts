import { once } from 'node:events';
import type { DynamicModule } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { SettingsError, type AppContext } from '@trimtab/controller-host';
import { messageOf, settleWithin } from '@trimtab/reconcile-kit';
import type { ServerSettings } from './settings.ts';

export interface Api {
  module: DynamicModule;
  /** Called before routes are registered. */
  configure?: (server: NestFastifyApplication) => void;
}

export interface ApiOptions {
  /** Import the module in here. Node cannot load decorators from source, and an API that is off needs none. */
  load: () => Promise<Api>;
  /** In bytes. A larger body is refused with 413. */
  bodyLimit: number;
  /** Starts the names of the request metrics. */
  metricPrefix: string;
}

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
