import type { AppContext } from '@trimtab/controller-host';
import { serveApi } from '@trimtab/http-api';
import type { Settings } from '../settings.ts';

export function serveRestApi(context: AppContext<Settings>): void {
  serveApi(context, {
    load: async () => (await import('./rest-api-module.ts')).restApi(context),
    bodyLimit: 16 * 1024,
    metricPrefix: 'supacontrol',
  });
}
