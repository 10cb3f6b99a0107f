import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ReadableSpan, SpanProcessor } from '@opentelemetry/sdk-trace';
import {
  assemble,
  readSettings,
  Telemetry,
  telemetrySettings,
  type ControllerApp,
  type Environment,
} from '@trimtab/controller-host';
import type { EventBusOptions } from '@trimtab/event-bus';
import { eventually } from '@trimtab/local-cluster';
import type { LeaseTiming, Manager } from '@trimtab/reconcile-kit';
import { pino } from 'pino';
import { parse, stringify } from 'yaml';
import { FaultProxy } from '../faults/fault-proxy.ts';
import { SkippingClock } from '../skipping-clock.ts';
import { tempFolder } from '../temp-folder.ts';

export interface AppOptions {
  /** A kubeconfig of the testbed's: the administrator's, or a service account's. */
  kubeconfig: string;
  /** The app's whole environment. `POD_NAMESPACE` defaults to `default`, and `SERVER_PORT` to `off`. */
  env?: Environment | undefined;
  lease?: Partial<LeaseTiming> | undefined;
  events?: Omit<EventBusOptions, 'redisUrl'> | undefined;
  /** Called before the app's first request. */
  prepare?: (proxy: FaultProxy) => void;
  onSpan?: (moment: 'start' | 'end', span: ReadableSpan) => void;
}

/** One replica of an app, in this process, with a proxy, a log, metrics and spans of its own. */
export interface RunningApp {
  manager: Manager;
  /** The manager's. `clock.skip(ms)` spares a test the wait for a back-off, a recheck or a Lease. */
  clock: SkippingClock;
  /** Stands between the replica and the API server. `proxy.writes` lists what it has written. */
  proxy: FaultProxy;
  /** Every line, down to `debug`. Set `TEST_LOG=1` to see them too. */
  logs: Record<string, unknown>[];
  spans: ReadableSpan[];
  /** What `/metrics` would show. */
  metrics: () => Promise<string>;
  /** The sum of a metric's series that have these labels. */
  metric: (name: string, labels?: Record<string, string>) => Promise<number>;
  /** Resolves once it is ready, with nothing queued, running or being written, and has stayed so for a moment. */
  idle: () => Promise<void>;
  stop: () => Promise<void>;
  /** Ends it as a kill would: from this moment nothing more reaches the API server, and its Lease stays. */
  crash: () => Promise<void>;
}

interface Kubeconfig {
  clusters: [
    { cluster: { server: string; 'certificate-authority-data'?: string; 'insecure-skip-tls-verify'?: boolean } },
  ];
}

const idleWindowMs = 250;

/** Starts a proxy in front of a kubeconfig's server, and writes a kubeconfig that goes through it. */
export async function proxyKubeconfig(original: string, copy: (text: string) => void): Promise<FaultProxy> {
  const config = parse(readFileSync(original, 'utf8')) as Kubeconfig;
  const { server, 'certificate-authority-data': ca = '' } = config.clusters[0].cluster;
  const proxy = await FaultProxy.start(server, Buffer.from(ca, 'base64').toString());
  // client-node asks for this flag before it speaks plain HTTP.
  config.clusters[0].cluster = { server: proxy.url, 'insecure-skip-tls-verify': true };
  copy(stringify(config));
  return proxy;
}

export function sumMetric(text: string, name: string, labels: Record<string, string> = {}): number {
  return text
    .split('\n')
    .filter((line) => line.startsWith(`${name}{`) || line.startsWith(`${name} `))
    .filter((line) => Object.entries(labels).every(([label, value]) => line.includes(`${label}="${value}"`)))
    .reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(' '))), 0);
}

/** The name and labels of each series in Prometheus' text format. */
export function seriesIn(text: string): string[] {
  return text.match(/^\w+(\{.*\})?(?= )/gm) ?? [];
}

export async function startApp(app: ControllerApp, options: AppOptions): Promise<RunningApp> {
  const folder = tempFolder('app');
  const proxy = await proxyKubeconfig(options.kubeconfig, (kubeconfig) => folder.write({ kubeconfig }));
  const logs: Record<string, unknown>[] = [];
  const spans: ReadableSpan[] = [];
  const write = (line: string): void => {
    logs.push(JSON.parse(line) as Record<string, unknown>);
    if (process.env.TEST_LOG) process.stderr.write(line);
  };
  const recorder: SpanProcessor = {
    onStart: (span) => options.onSpan?.('start', span),
    onEnd(span) {
      spans.push(span);
      options.onSpan?.('end', span);
    },
    forceFlush: () => Promise.resolve(),
    shutdown: () => Promise.resolve(),
  };
  const env = {
    POD_NAMESPACE: 'default',
    POD_NAME: 'test',
    HOST: '127.0.0.1',
    SERVER_PORT: 'off',
    ...options.env,
    KUBECONFIG: join(folder.path, 'kubeconfig'),
  };
  const telemetry = new Telemetry(app.name, env.POD_NAME, readSettings(telemetrySettings, {}), [recorder]);
  const release = async (): Promise<void> => {
    await Promise.all([proxy.stop(), telemetry.shutDown()]);
    folder.remove();
  };

  const clock = new SkippingClock();
  let manager: Manager;
  try {
    const log = pino({ level: 'debug', base: { replica: env.POD_NAME } }, { write });
    const { meter, tracer } = telemetry;
    manager = assemble(app, env, {
      manager: { log, meter, tracer, clock, lease: options.lease },
      events: options.events,
      scrape: () => telemetry.scrape(),
    });
    await manager.prepare();
  } catch (error) {
    await release();
    throw error;
  }
  options.prepare?.(proxy);
  manager.start();

  async function activity(): Promise<string> {
    const text = await telemetry.scrape();
    const pending = sumMetric(text, 'workqueue_depth') + sumMetric(text, 'controller_runtime_active_workers');
    if (manager.problems.length > 0) throw new Error(`not ready: ${manager.problems.join('; ')}`);
    if (pending > 0 || proxy.isWriting) throw new Error(`still busy after ${proxy.writes.slice(-3).join(', ')}`);
    return `${sumMetric(text, 'workqueue_adds_total')} keys, ${proxy.writes.length} writes, share ${manager.share}`;
  }

  let stopping: Promise<void> | undefined;
  return {
    manager,
    clock,
    proxy,
    logs,
    spans,
    metrics: () => telemetry.scrape(),
    metric: async (name, labels) => sumMetric(await telemetry.scrape(), name, labels),
    async idle() {
      let before = '';
      const check = async (): Promise<void> => {
        const earlier = before;
        before = '';
        before = await activity();
        if (before !== earlier) throw new Error(`never quiet: ${earlier}, then ${before}`);
      };
      await eventually(check, { intervalMs: idleWindowMs });
    },
    stop: () => (stopping ??= manager.stop().then(release)),
    crash: () => (stopping ??= Promise.all([proxy.stop(), manager.stop({ drainMs: 0 })]).then(release)),
  };
}
