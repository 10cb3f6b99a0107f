import type { Meter } from '@opentelemetry/api';

/** Under the names that Prometheus' own clients use. */
export function observeProcess(meter: Meter): void {
  meter
    .createObservableCounter('process_cpu_seconds_total', { description: 'User and system CPU time' })
    .addCallback((result) => {
      const { user, system } = process.cpuUsage();
      result.observe((user + system) / 1e6);
    });
  meter
    .createObservableGauge('process_resident_memory_bytes', { description: 'Resident memory' })
    .addCallback((result) => result.observe(process.memoryUsage.rss()));
  meter
    .createObservableGauge('process_start_time_seconds', { description: 'When the process started' })
    .addCallback((result) => result.observe(Math.round(performance.timeOrigin / 1000)));
}
