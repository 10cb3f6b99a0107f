import type { ControllerApp } from '@trimtab/controller-host';
import { controlInstances } from './lifecycle/controller.ts';
import { serveRestApi } from './rest-api/serve.ts';
import { settingsSchema, type Settings } from './settings.ts';

export const app: ControllerApp<Settings> = {
  name: 'supabase-operator',
  settings: settingsSchema,
  setUp(context) {
    controlInstances(context);
    serveRestApi(context);
  },
};
