import 'reflect-metadata';
import { readSettings, SettingsError, wildcardAddress } from '@trimtab/controller-host';
import { messageOf } from '@trimtab/reconcile-kit';
import { pino } from 'pino';
import { createServer } from './server.ts';
import { Logins } from './sessions/logins.ts';
import { settingsSchema } from './settings.ts';

async function serve(): Promise<void> {
  const settings = readSettings(settingsSchema, process.env);
  // Standard output has only the link, so that a script can take it.
  const log = pino({ level: settings.LOG_LEVEL, base: { app: 'console' } }, process.stderr);
  const logins = new Logins(settings);
  const server = await createServer(settings, logins, log);
  const host = settings.HOST ?? (settings.KUBERNETES_URL ? wildcardAddress() : '127.0.0.1');
  await server.listen(settings.PORT, host).catch((error: unknown) => {
    throw new SettingsError(`Cannot listen on the port ${settings.PORT}: ${messageOf(error)}`);
  });
  // Nothing is stored here, so nothing has to be drained.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));
  const address = await server.getUrl();
  log.info({ address }, 'listening');
  if (logins.linkCode) console.log(`${address}/login?code=${logins.linkCode}`);
}

await serve().catch((error: unknown) => {
  console.error(`console: ${messageOf(error)}`);
  process.exit(1);
});
