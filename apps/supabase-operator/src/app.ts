import type { ControllerApp } from '@trimtab/controller-host';
import { controlInstances } from './lifecycle/controller.ts';
import { settingsSchema, type Settings } from './settings.ts';

export const app: ControllerApp<Settings> = {
  name: 'supabase-operator',
  settings: settingsSchema,
  setUp(context) {
    controlInstances(context);
  },
};
