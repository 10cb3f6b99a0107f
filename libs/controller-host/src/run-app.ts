import 'reflect-metadata';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { messageOf } from '@trimtab/reconcile-kit';
import { observeProcess, probes } from '@trimtab/reconcile-kit/probes';
import { assemble, type ControllerApp } from './controller-app.ts';
import { HostModule } from './host-module.ts';
import { createLog, nestLogger } from './logging.ts';
import { hostSettings, readSettings, SettingsError } from './settings.ts';
import { Telemetry, telemetrySettings } from './telemetry.ts';

async function serve<Settings>(app: ControllerApp<Settings>): Promise<void> {
  const { HOST, PORT, POD_NAME, LOG_LEVEL } = readSettings(hostSettings, process.env);
  const log = createLog(app.name, LOG_LEVEL);
  const telemetry = new Telemetry(app.name, POD_NAME, readSettings(telemetrySettings, process.env));
  const { meter, tracer } = telemetry;
  observeProcess(meter);
  const manager = assemble(app, process.env, { manager: { log, meter, tracer }, scrape: () => telemetry.scrape() });
  await manager.prepare();

  // Anyone may call this port and none of its routes takes a body, so no time or memory is spent on parsing one.
  const adapter = new FastifyAdapter({ forceCloseConnections: true });
  adapter.getInstance().removeAllContentTypeParsers();
  for (const [path, answer] of probes(manager, telemetry)) {
    adapter.getInstance().get(path, async (_request, reply) => {
      const { status, contentType, body } = await answer();
      return reply.code(status).type(contentType).send(body);
    });
  }
  const host = await NestFactory.create<NestFastifyApplication>(HostModule.around(manager, telemetry), adapter, {
    logger: nestLogger(log),
    bodyParser: false,
  });
  // Listening comes first, so that /readyz can say what the controllers are waiting for.
  await host.listen(PORT, HOST).catch((error: unknown) => {
    throw new SettingsError(`Bad setting. HOST and PORT: ${messageOf(error)}`);
  });
  log.info({ address: await host.getUrl() }, 'listening');

  // One reconciler's stray promise must not take the others down with the process.
  process.on('unhandledRejection', (error) => log.error({ cause: messageOf(error) }, 'a promise was left unhandled'));
  const { promise: signalled, resolve } = Promise.withResolvers<string>();
  process.on('SIGTERM', resolve).on('SIGINT', resolve);
  manager.start();

  log.info({ signal: await signalled }, 'draining');
  await host.close();
  log.info('stopped');
}

/** An app's `main`. It serves until SIGTERM, drains, and ends the process: with 0, or with 1 for a bad setting. */
export async function runApp<Settings>(app: ControllerApp<Settings>): Promise<never> {
  try {
    await serve(app);
  } catch (error) {
    if (!(error instanceof SettingsError)) throw error;
    console.error(`${app.name}: ${error.message}`);
    process.exit(1);
  }
  // A run that ignored its signal may still hold a socket open.
  process.exit(0);
}
