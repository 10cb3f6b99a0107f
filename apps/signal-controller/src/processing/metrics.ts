import type { Counter, Histogram, Meter } from '@opentelemetry/api';
import type { Phase, SignalStatus } from '../api/signal-processing.ts';

const explicitBucketBoundaries = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

export class ProcessingMetrics {
  readonly #steps: Counter;
  readonly #durations: Histogram;

  constructor(meter: Meter) {
    this.#steps = meter.createCounter('signalprocessing_processing_total', {
      description: 'Steps, and as `completed` whole signals',
    });
    for (const result of ['success', 'failure']) this.#steps.add(0, { phase: 'completed', result });
    this.#durations = meter.createHistogram('signalprocessing_processing_duration_seconds', {
      description: 'The time of a step, and as `completed` of a whole signal',
      advice: { explicitBucketBoundaries },
    });
  }

  /** Returns what to call when the step ends. */
  begin(name: Phase): (result: 'success' | 'failure') => void {
    const [phase, startedAt] = [name.toLowerCase(), performance.now()];
    this.#steps.add(1, { phase, result: 'attempt' });
    return (result) => {
      this.#steps.add(1, { phase, result });
      this.#durations.record((performance.now() - startedAt) / 1000, { phase });
    };
  }

  finish({ phase, startTime }: SignalStatus, now: Date): void {
    this.#steps.add(1, { phase: 'completed', result: phase === 'Completed' ? 'success' : 'failure' });
    if (startTime) this.#durations.record((now.getTime() - Date.parse(startTime)) / 1000, { phase: 'completed' });
  }
}
