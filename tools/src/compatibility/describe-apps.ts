// The settings, routes and metrics of the controllers. Each is started in this process, with no server behind it.
import { readFileSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { join } from 'node:path';
import { mock } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { NestFactory } from '@nestjs/core';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { transformSync } from '@swc/core';
import { assemble, readSettings, Telemetry, telemetrySettings, type ControllerApp } from '@trimtab/controller-host';
import { controllers, reservePort } from '@trimtab/local-cluster';
import { observeProcess } from '@trimtab/reconcile-kit/probes';
import { kubeconfigToNowhere, tempFolder } from '@trimtab/testbed';
import { pino } from 'pino';
import { root } from '../workspace.ts';
import type { Description } from './breaks.ts';
import { describeOpenApi } from './describe-routes.ts';
import { describeSettings, schemaOf } from './describe-settings.ts';

type Meter = Telemetry['meter'];

const load = async <T>(file: string, name: string): Promise<T> =>
  ((await import(join(root, file))) as Record<string, T>)[name] as T;

/** Node strips types by itself, but cannot run Nest's decorators. */
function compileDecorators(): void {
  const parser = { syntax: 'typescript', decorators: true } as const;
  const jsc = { target: 'esnext', parser, transform: { legacyDecorator: true, decoratorMetadata: true } } as const;
  registerHooks({
    load(url, context, next) {
      const source = url.endsWith('.ts') ? readFileSync(new URL(url), 'utf8') : '';
      if (!/^\s*@\w+\(/m.test(source)) return next(url, context);
      return { format: 'module', source: transformSync(source, { jsc }).code, shortCircuit: true };
    },
  });
}

/** A meter that notes the kind of each instrument that is made, by its name. */
function recordingMeter(metrics: Description): Meter {
  const { meter } = new Telemetry('interfaces', 'interfaces', readSettings(telemetrySettings, {}));
  return new Proxy(meter, {
    get(_target, method: keyof Meter) {
      const kind = /^create.*?(Gauge|Histogram|UpDownCounter|Counter)$/.exec(method)?.[1];
      return (name: string, ...rest: unknown[]): unknown => {
        if (kind) metrics[name] = kind;
        return Reflect.apply(meter[method].bind(meter), undefined, [name, ...rest]);
      };
    },
  });
}

/** Has every optional part switched on, with addresses at which nothing listens. */
async function environmentFor(kubeconfig: string): Promise<Record<string, string>> {
  const [unused, primary] = [await reservePort(), await reservePort()];
  return {
    ...{ KUBECONFIG: kubeconfig, HOST: '127.0.0.1', SERVER_PORT: '0', PRIMARY_PORTS: String(primary.port) },
    ...{ DB_HOST: '127.0.0.1', DB_PORT: String(unused.port), JWT_SECRET: 'x'.repeat(32) },
    REDIS_URL: `redis://127.0.0.1:${unused.port}`,
  };
}

async function describeApp(app: ControllerApp, environment: Record<string, string>): Promise<Description> {
  const metrics: Description = {};
  const meter = recordingMeter(metrics);
  const scrape = (): Promise<string> => Promise.resolve('');
  const manager = assemble(app, environment, { manager: { meter, log: pino({ level: 'silent' }) }, scrape });

  const create = mock.method(NestFactory, 'create');
  await manager.prepare();
  const server = await create.mock.calls[0]?.result;
  create.mock.restore();
  const routes = server && describeOpenApi(SwaggerModule.createDocument(server, new DocumentBuilder().build()));

  // Some instruments are made by tasks.
  manager.start();
  await nextTurn();
  await manager.stop();
  return { settings: describeSettings(app.settings), routes, metrics };
}

export async function describeApps(): Promise<Description> {
  compileDecorators();
  const processMetrics: Description = {};
  const host = 'libs/controller-host/src';
  observeProcess(recordingMeter(processMetrics));
  const apps: Description = {
    'every app': {
      settings: describeSettings(await load(`${host}/settings.ts`, 'hostSettings')),
      telemetry: describeSettings(telemetrySettings),
      metrics: processMetrics,
    },
    // The webhook checks each alert by itself, so the route's own schema does not have it.
    alert: { takes: schemaOf(await load('apps/signal-controller/src/intake/alerts.ts', 'alertSchema'), 'input') },
  };
  const folder = tempFolder('interfaces');
  try {
    const environment = await environmentFor(await kubeconfigToNowhere(folder));
    for (const name of controllers())
      apps[name] = await describeApp(await load(`apps/${name}/src/app.ts`, 'app'), environment);
    return apps;
  } finally {
    folder.remove();
  }
}
