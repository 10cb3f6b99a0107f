import { context, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { contextFrom, traceFields, type Manager } from '@trimtab/reconcile-kit';
import type { FastifyInstance } from 'fastify';

const explicitBucketBoundaries = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

/** Gives each request an id, a span, a log line and a place in the metrics. Its handler runs inside the span. */
export function observeRequests(server: FastifyInstance, { log, meter, tracer }: Manager, metricPrefix: string): void {
  const requests = meter.createCounter(`${metricPrefix}_api_requests_total`, { description: 'Requests answered' });
  const durations = meter.createHistogram(`${metricPrefix}_api_request_duration_seconds`, {
    description: 'Time until the end of the answer',
    advice: { explicitBucketBoundaries },
  });

  server.addHook('onRequest', (request, reply, next) => {
    const startedAt = performance.now();
    const { id, method, headers, routeOptions } = request;
    // The pattern, since the path would let any caller make up series.
    const endpoint = routeOptions.url ?? 'unknown';
    const parent = contextFrom(headers.traceparent?.toString());
    const attributes = { 'http.request.method': method, 'http.route': endpoint };
    const span = tracer.startSpan(`${method} ${endpoint}`, { kind: SpanKind.SERVER, attributes }, parent);
    reply.header('x-request-id', id).raw.once('close', () => {
      const { statusCode } = reply;
      requests.add(1, { endpoint, method, status_code: statusCode });
      durations.record((performance.now() - startedAt) / 1000, { endpoint, method });
      log.debug({ requestId: id, method, endpoint, statusCode, ...traceFields(span) }, 'answered');
      if (statusCode >= 500) span.setStatus({ code: SpanStatusCode.ERROR });
      span.setAttribute('http.response.status_code', statusCode).end();
    });
    context.with(trace.setSpan(parent, span), next);
  });
}
