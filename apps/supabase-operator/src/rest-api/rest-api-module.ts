import { Module } from '@nestjs/common';
import type { AppContext } from '@trimtab/controller-host';
import type { Api } from '@trimtab/http-api';
import { Manager } from '@trimtab/reconcile-kit';
import { Accounts } from '../accounts/accounts.ts';
import type { Settings } from '../settings.ts';
import { AuthController } from './auth-controller.ts';
import { Callers } from './callers.ts';
import { InstancesController } from './instances-controller.ts';
import { Instances } from './instances.ts';
import { serveOpenApi } from './open-api.ts';
import { scrapeToken, ServerController } from './server-controller.ts';

@Module({ controllers: [ServerController, AuthController, InstancesController], providers: [Callers, Instances] })
class RestApiModule {}

export function restApi({ manager, settings, scrape }: AppContext<Settings>): Api {
  const accounts = Accounts.from(settings, manager.log);
  const providers = [
    { provide: Manager, useValue: manager },
    { provide: scrapeToken, useValue: scrape },
    ...(accounts ? [{ provide: Accounts, useValue: accounts }] : []),
  ];
  return {
    module: { module: RestApiModule, providers },
    configure(server) {
      // Any origin is safe: there are no cookies, so a page can only use a token that it holds.
      server.enableCors({ methods: ['GET', 'POST', 'DELETE'], exposedHeaders: ['x-request-id', 'retry-after'] });
      serveOpenApi(server);
    },
  };
}
