import { SpanKind, type Tracer } from '@opentelemetry/api';
import { contextFrom } from '@trimtab/reconcile-kit';
import type { Response } from './responder.ts';
import type { ServedZone } from './served-zone.ts';

/** A transfer that comes later than this has another cause than the change, such as a new pod. */
const CAUSED_WITHIN_MS = 60_000;

function* inSpan(tracer: Tracer, { result, messages }: Response, zone: ServedZone): Generator<Buffer> {
  const cause = performance.now() - zone.cause.at < CAUSED_WITHIN_MS ? zone.cause.traceparent : undefined;
  const attributes = { 'dns.zone': zone.name, 'dns.serial': zone.serial, 'dns.transfer': result };
  const span = tracer.startSpan('transfer zone', { kind: SpanKind.SERVER, attributes }, contextFrom(cause));
  try {
    yield* messages;
  } finally {
    span.end();
  }
}

/** The same response. If it is a transfer, a span lasts while its messages are read. */
export function traced(tracer: Tracer, response: Response): Response {
  return response.transferred ? { ...response, messages: inSpan(tracer, response, response.transferred) } : response;
}
