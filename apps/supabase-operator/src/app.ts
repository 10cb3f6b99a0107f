import type { ControllerApp } from '@trimtab/controller-host';
import { controlBackups } from './backups/controller.ts';
import { controlInstances } from './lifecycle/controller.ts';
import { surroundingsOf } from './lifecycle/surroundings.ts';
import { serveRestApi } from './rest-api/serve.ts';
import { settingsSchema, type Settings } from './settings.ts';

export const app: ControllerApp<Settings> = {
  name: 'supabase-operator',
  settings: settingsSchema,
  setUp(context) {
    const surroundings = surroundingsOf(context.manager, context.settings);
    controlInstances(context, surroundings);
    controlBackups(context.manager, surroundings);
    serveRestApi(context);
  },
};
