import type { ControllerApp } from '@trimtab/controller-host';
import { serveApi } from '@trimtab/http-api';
import { AuditBacklog } from './audit/audit-backlog.ts';
import { AuditStore } from './audit/audit-store.ts';
import { subscribeToFailures } from './intake/controller-failures.ts';
import { Intake } from './intake/intake.ts';
import { controlSignals } from './processing/controller.ts';
import { removeExpiredSignals } from './processing/expiry.ts';
import { settingsSchema, type Settings } from './settings.ts';

export const app: ControllerApp<Settings> = {
  name: 'signal-controller',
  settings: settingsSchema,
  setUp(context) {
    const { manager, settings } = context;
    const audit = AuditStore.from(settings, manager.log);
    const backlog = audit && new AuditBacklog(manager, settings.AUDIT_BACKLOG_LIMIT);
    const intake = new Intake(manager, settings.SIGNAL_TTL, audit, backlog);

    controlSignals(context, audit);
    removeExpiredSignals(manager, settings.SIGNAL_TTL);
    subscribeToFailures(context, intake);
    serveApi(context, {
      load: async () => (await import('./http/signals-module.ts')).signalsApi(context, intake, audit),
      bodyLimit: 8 * 2 ** 20,
      metricPrefix: 'signalprocessing',
    });
  },
};
