import { join } from 'node:path';
import { context, propagation } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { TracerProvider, type ReadableSpan, type SpanProcessor } from '@opentelemetry/sdk-trace';
import type { Manager, ManagerOptions } from '@trimtab/reconcile-kit';
import { Metrics } from '@trimtab/reconcile-kit/probes';
import { pino } from 'pino';
import { eventually } from '../servers/eventually.ts';
import { tempFolder } from '../servers/temp-folder.ts';
import { proxyKubeconfig, type FaultProxy } from './fault-proxy.ts';
import { sumMetric } from './metrics-text.ts';
import { SkippingClock } from './skipping-clock.ts';

/**
 * Makes one replica's manager and registers its controllers, but does not start it. It must pass `options` on to the
 * manager: they point it at the test's API server. `metrics` is what stands behind `options.meter`.
 */
export type CreateManager = (options: Omit<ManagerOptions, 'name'>, metrics: Metrics) => Manager | Promise<Manager>;

export interface ReplicaOptions extends Pick<ManagerOptions, 'scaling' | 'lease'> {
  /** The control plane's `kubeconfig`, or one from its `kubeconfigFor`. */
  kubeconfig: string;
  /** Where its Leases are. Default `default`. */
  namespace?: string | undefined;
  /** Its name. Default `test`. */
  replica?: string | undefined;
  /** Called before the replica's first request. */
  prepare?: (proxy: FaultProxy) => void;
  onSpan?: (moment: 'start' | 'end', span: ReadableSpan) => void;
}

/** One replica of an operator, in this process, with a proxy, a log, metrics and spans of its own. */
export interface Replica {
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

const idleWindowMs = 250;

/** Starts a replica in this process. It does not wait for the replica to become ready: `idle` does. */
export async function startReplica(createManager: CreateManager, options: ReplicaOptions): Promise<Replica> {
  const { namespace = 'default', replica = 'test', scaling, lease } = options;
  const folder = tempFolder('replica');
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
  const metrics = new Metrics(replica);
  // Only the first registration counts, so those of the program under test stay.
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  const tracers = new TracerProvider({ spanProcessors: [recorder] });
  const release = async (): Promise<void> => {
    await Promise.all([proxy.stop(), tracers.shutdown()]);
    folder.remove();
  };

  const clock = new SkippingClock();
  let manager: Manager;
  try {
    const log = pino({ level: 'debug', base: { replica } }, { write });
    const kubeconfig = join(folder.path, 'kubeconfig');
    const telemetry = { log, meter: metrics.meter, tracer: tracers.getTracer(replica) };
    manager = await createManager({ kubeconfig, namespace, replica, scaling, lease, clock, ...telemetry }, metrics);
    // Without its options, a manager would go to work on whatever cluster ~/.kube/config names.
    if (manager.clock !== clock || manager.meter !== metrics.meter) {
      throw new Error('createManager must pass all its options on: new Manager({ name, ...options })');
    }
    await manager.prepare();
  } catch (error) {
    await release();
    throw error;
  }
  options.prepare?.(proxy);
  manager.start();

  async function activity(): Promise<string> {
    const text = await metrics.scrape();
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
    metrics: () => metrics.scrape(),
    metric: async (name, labels) => sumMetric(await metrics.scrape(), name, labels),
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
