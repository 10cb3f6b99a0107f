import type { Meter } from '@opentelemetry/api';
import { PrometheusExporter, PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import { resourceFromAttributes, type Resource } from '@opentelemetry/resources';
import { MeterProvider, type CollectionResult } from '@opentelemetry/sdk-metrics';
import { LiveGauges } from './live-gauges.ts';

/** One replica's metrics, for Prometheus. It registers nothing globally, so several replicas can share a process. */
export class Metrics {
  /** Give it to the manager, and make your own instruments with it. */
  readonly meter: Meter;
  readonly #reader = new PrometheusExporter({ preventServerStart: true });
  readonly #gauges = new LiveGauges();
  readonly #serializer = new PrometheusSerializer(undefined, false, undefined, false, true);

  /** `resource` gives the labels of `target_info`. */
  constructor(service: string, resource: Resource = resourceFromAttributes({ 'service.name': service })) {
    this.meter = this.#gauges.around(new MeterProvider({ resource, readers: [this.#reader] }).getMeter(service));
  }

  /** All metrics in Prometheus' text format. */
  async scrape(): Promise<string> {
    return this.#serializer.serialize((await this.collect()).resourceMetrics);
  }

  /** Makes this a `MetricProducer` of OpenTelemetry, which another reader can export from. */
  async collect(): Promise<CollectionResult> {
    const collected = await this.#reader.collect();
    collected.resourceMetrics.scopeMetrics.push({ scope: { name: 'gauges' }, metrics: await this.#gauges.collect() });
    return collected;
  }
}
