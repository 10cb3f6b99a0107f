import type { ControllerApp } from '@trimtab/controller-host';
import { controlArchives } from './archive/controller.ts';
import { controlBackups } from './backups/controller.ts';
import { controlDatabases } from './database/controller.ts';
import { controlInstances } from './lifecycle/controller.ts';
import { operatorContextOf } from './lifecycle/operator-context.ts';
import { serveRestApi } from './rest-api/serve.ts';
import { controlRestores } from './restores/controller.ts';
import { settingsSchema, type Settings } from './settings.ts';
import { controlTeams } from './teams/controller.ts';

export const app: ControllerApp<Settings> = {
  name: 'supabase-operator',
  settings: settingsSchema,
  setUp(context) {
    const operator = operatorContextOf(context.manager, context.settings);
    controlInstances(context, operator);
    controlDatabases(context.manager, operator);
    controlBackups(context.manager, operator);
    controlArchives(context.manager, operator);
    controlRestores(context.manager, operator);
    controlTeams(context, operator);
    serveRestApi(context);
  },
};
