import { readFile } from 'node:fs/promises';
import type { Agent } from 'node:http';
import { context, propagation, trace, type Meter, type Tracer } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPMetricExporter } from '@opentelemetry/exporter-metrics-otlp-http';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import {
  detectResources,
  resourceAttributesEnvDetector,
  resourceFromAttributes,
  serviceNameEnvDetector,
} from '@opentelemetry/resources';
import { MeterProvider, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import {
  AlwaysOffSampler,
  AlwaysOnSampler,
  BatchSpanProcessor,
  ParentBasedSampler,
  TraceIdRatioBasedSampler,
  TracerProvider,
  type Sampler,
} from '@opentelemetry/sdk-trace';
import { Metrics } from '@trimtab/reconcile-kit/probes';
import { z } from 'zod';
import { createAgent, hasProxy, proxyFor, proxySettings } from './outbound-proxy.ts';

const endpoint = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' }).optional();
const exporter = z.enum(['otlp', 'none']).default('otlp');

/** The exporters read the remaining `OTEL_EXPORTER_OTLP_*` variables themselves. */
export const telemetrySettings = z.object({
  ...proxySettings.shape,
  OTEL_SDK_DISABLED: z.stringbool().default(false),
  OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: endpoint,
  OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: endpoint,
  OTEL_EXPORTER_OTLP_PROTOCOL: z.enum(['http/json', 'http/protobuf'], 'must be OTLP over HTTP').optional(),
  OTEL_TRACES_EXPORTER: exporter,
  OTEL_METRICS_EXPORTER: z.enum(['otlp', 'prometheus', 'none']).default('otlp'),
  OTEL_TRACES_SAMPLER: z
    .string()
    .regex(
      /^(parentbased_)?(always_on|always_off|traceidratio)$/,
      'must be always_on, always_off or traceidratio, perhaps after parentbased_',
    )
    .default('parentbased_always_on'),
  OTEL_TRACES_SAMPLER_ARG: z.coerce.number().min(0).max(1).default(1),
  OTEL_BSP_SCHEDULE_DELAY: z.coerce.number().positive().default(5000),
  OTEL_METRIC_EXPORT_INTERVAL: z.coerce.number().positive().default(60_000),
});

type TelemetrySettings = z.infer<typeof telemetrySettings>;

function samplerOf({ OTEL_TRACES_SAMPLER: name, OTEL_TRACES_SAMPLER_ARG: ratio }: TelemetrySettings): Sampler {
  const fixed = name.endsWith('always_on') ? new AlwaysOnSampler() : new AlwaysOffSampler();
  const root = name.endsWith('traceidratio') ? new TraceIdRatioBasedSampler(ratio) : fixed;
  return name.startsWith('parentbased_') ? new ParentBasedSampler({ root }) : root;
}

type Signal = 'TRACES' | 'METRICS';

/** An exporter that is given an agent no longer reads its TLS files itself. Like it, this passes over a missing one. */
async function exporterAgent(address: string, signal: Signal, settings: TelemetrySettings): Promise<Agent> {
  const [ca, cert, key] = await Promise.all(
    ['CERTIFICATE', 'CLIENT_CERTIFICATE', 'CLIENT_KEY'].map(async (name) => {
      const path = process.env[`OTEL_EXPORTER_OTLP_${signal}_${name}`] || process.env[`OTEL_EXPORTER_OTLP_${name}`];
      return path ? readFile(path).catch(() => undefined) : undefined;
    }),
  );
  return createAgent(new URL(address).protocol, await proxyFor(address, settings), { ca, cert, key });
}

/** `undefined` if the signal is not exported: nothing is sent unless an endpoint is named. */
function exporterOptions(
  settings: TelemetrySettings,
  signal: Signal,
): { httpAgentOptions?: () => Promise<Agent> } | undefined {
  const address = settings[`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`] ?? settings.OTEL_EXPORTER_OTLP_ENDPOINT;
  if (settings.OTEL_SDK_DISABLED || settings[`OTEL_${signal}_EXPORTER`] !== 'otlp' || address === undefined)
    return undefined;
  return hasProxy(address, settings) ? { httpAgentOptions: () => exporterAgent(address, signal, settings) } : {};
}

/** One replica's metrics and traces. Its providers are its own, so that several replicas can share a process. */
export class Telemetry {
  readonly meter: Meter;
  readonly tracer: Tracer;
  readonly #metrics: Metrics;
  readonly #providers: { shutdown(): Promise<void> }[] = [];

  constructor(service: string, replica: string, settings: TelemetrySettings) {
    const resource = resourceFromAttributes({ 'service.name': service, 'service.instance.id': replica }).merge(
      detectResources({ detectors: [resourceAttributesEnvDetector, serviceNameEnvDetector] }),
    );
    const { OTEL_METRIC_EXPORT_INTERVAL: exportIntervalMillis, OTEL_BSP_SCHEDULE_DELAY: scheduledDelayMillis } =
      settings;
    this.#metrics = new Metrics(service, resource);
    this.meter = this.#metrics.meter;
    const [metricsExport, tracesExport] = [exporterOptions(settings, 'METRICS'), exporterOptions(settings, 'TRACES')];
    if (metricsExport) {
      // As a second reader it would make the SDK hoard every reading for the first, where nobody scrapes.
      const metricProducers = [this.#metrics];
      const exporter = new OTLPMetricExporter(metricsExport);
      const pusher = new PeriodicExportingMetricReader({ exporter, exportIntervalMillis, metricProducers });
      this.#providers.push(new MeterProvider({ resource, readers: [pusher] }));
    }

    if (!tracesExport) {
      // The API's own tracer records nothing, and costs next to nothing.
      this.tracer = trace.getTracer(service);
      return;
    }
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    propagation.setGlobalPropagator(new W3CTraceContextPropagator());
    const spanProcessors = [
      new BatchSpanProcessor({ exporter: new OTLPTraceExporter(tracesExport), scheduledDelayMillis }),
    ];
    const tracers = new TracerProvider({ resource, spanProcessors, sampler: samplerOf(settings) });
    this.tracer = tracers.getTracer(service);
    this.#providers.push(tracers);
  }

  /** All metrics in Prometheus' text format. */
  scrape(): Promise<string> {
    return this.#metrics.scrape();
  }

  /** Sends what is left. A collector that is away is no reason to fail. */
  async shutDown(): Promise<void> {
    await Promise.allSettled(this.#providers.map((provider) => provider.shutdown()));
  }
}
