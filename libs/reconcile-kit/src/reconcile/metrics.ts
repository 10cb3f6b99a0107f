import type { Attributes, Counter, Histogram, Meter } from '@opentelemetry/api';
import type { WorkItem, WorkQueue } from '../queue/work-queue.ts';
import type { Outcome } from './outcomes.ts';

const secondsBuckets = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120];
const results = {
  done: 'success',
  suspended: 'success',
  wait: 'requeue_after',
  deferred: 'requeue_after',
  retry: 'error',
  stalled: 'error',
};

/** One controller's metrics, under controller-runtime's names, so that dashboards made for it work. */
export class ControllerMetrics {
  readonly #labels: Attributes;
  readonly #runs: Counter;
  readonly #counters: Record<'errors' | 'terminal' | 'panics' | 'timeouts' | 'adds' | 'retries', Counter>;
  readonly #histograms: Record<'run' | 'work' | 'queued', Histogram>;

  constructor(meter: Meter, name: string, queue: WorkQueue, concurrency: number) {
    const labels = { controller: name, name };
    const counter = (metric: string, description: string): Counter => {
      const created = meter.createCounter(metric, { description });
      // A series that first appears at 1 shows no increase, and would hide the first error.
      created.add(0, labels);
      return created;
    };
    const histogram = (metric: string, description: string): Histogram =>
      meter.createHistogram(metric, { description, advice: { explicitBucketBoundaries: secondsBuckets } });
    const gauge = (metric: string, description: string, read: () => number, more: Attributes = {}): void =>
      meter
        .createObservableGauge(metric, { description })
        .addCallback((result) => result.observe(read(), { ...labels, ...more }));
    const ages = (): number[] => queue.runStarts.map((startedAt) => (performance.now() - startedAt) / 1000);

    this.#labels = labels;
    this.#runs = meter.createCounter('controller_runtime_reconcile_total', { description: 'Runs, by result' });
    for (const result of new Set(Object.values(results))) this.#runs.add(0, { ...labels, result });
    this.#counters = {
      errors: counter('controller_runtime_reconcile_errors_total', 'Runs that ended in retry or stalled'),
      terminal: counter('controller_runtime_terminal_reconcile_errors_total', 'Runs that ended in stalled'),
      panics: counter('controller_runtime_reconcile_panics_total', 'Runs that threw a programming error'),
      timeouts: counter('controller_runtime_reconcile_timeouts_total', 'Runs that passed a deadline'),
      adds: counter('workqueue_adds_total', 'Keys added to the queue'),
      retries: counter('workqueue_retries_total', 'Keys queued again after an error'),
    };
    this.#histograms = {
      run: histogram('controller_runtime_reconcile_time_seconds', 'Length of a run'),
      work: histogram('workqueue_work_duration_seconds', 'Time spent on a key'),
      queued: histogram('workqueue_queue_duration_seconds', 'Time a key waited in the queue'),
    };
    gauge('controller_runtime_max_concurrent_reconciles', 'Runs allowed at once', () => concurrency);
    gauge('controller_runtime_active_workers', 'Runs in progress', () => ages().length);
    gauge('workqueue_longest_running_processor_seconds', 'Age of the oldest run', () => Math.max(0, ...ages()));
    gauge('workqueue_unfinished_work_seconds', 'Summed age of runs in progress', () =>
      ages().reduce((sum, age) => sum + age, 0),
    );
    gauge('workqueue_depth', 'Keys waiting', () => queue.depth('change'), { priority: '0' });
    gauge('workqueue_depth', 'Keys waiting', () => queue.depth('background'), { priority: '-100' });
  }

  countAdd(): void {
    this.#counters.adds.add(1, this.#labels);
  }

  countRun({ queuedAt }: WorkItem, startedAt: number, outcome: Outcome): void {
    const seconds = (performance.now() - startedAt) / 1000;
    this.#histograms.queued.record((startedAt - queuedAt) / 1000, this.#labels);
    this.#histograms.run.record(seconds, this.#labels);
    this.#histograms.work.record(seconds, this.#labels);
    this.#runs.add(1, { ...this.#labels, result: results[outcome.type] });

    const { errors, terminal, retries, timeouts, panics } = this.#counters;
    if (results[outcome.type] === 'error') errors.add(1, this.#labels);
    if (outcome.type === 'stalled') terminal.add(1, this.#labels);
    if (outcome.type !== 'retry') return;
    retries.add(1, this.#labels);
    if (outcome.reason === 'TimedOut') timeouts.add(1, this.#labels);
    if (isProgrammingError(outcome.cause)) panics.add(1, this.#labels);
  }
}

/** JavaScript's nearest thing to a Go panic. */
function isProgrammingError(error: unknown): boolean {
  return error instanceof TypeError || error instanceof ReferenceError || error instanceof RangeError;
}
