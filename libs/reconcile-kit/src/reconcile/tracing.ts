import {
  context,
  isSpanContextValid,
  propagation,
  ROOT_CONTEXT,
  trace,
  type Context,
  type Span,
} from '@opentelemetry/api';
import type { Change } from '../cache/store.ts';
import type { KubeObject } from '../resources/objects.ts';

const traceAnnotation = 'reconcile-kit/traceparent';

/** The current span as a W3C `traceparent`, if a trace is being recorded. */
export function currentTraceparent(): string | undefined {
  const carrier: { traceparent?: string } = {};
  propagation.inject(context.active(), carrier);
  return carrier.traceparent;
}

/** What a log line needs to be found from a span, by default the current one. Empty while no traces are exported. */
export function traceFields(span: Span | undefined = trace.getActiveSpan()): { trace_id?: string } {
  return span && isSpanContextValid(span.spanContext()) ? { trace_id: span.spanContext().traceId } : {};
}

export function contextFrom(traceparent: string | undefined): Context {
  return traceparent === undefined ? ROOT_CONTEXT : propagation.extract(ROOT_CONTEXT, { traceparent });
}

/**
 * Add these to a write that is made anyway, and the run that it wakes joins the current trace, on any replica.
 * They differ every time, so keep them out of `run.apply`.
 */
export function traceAnnotations(): Record<string, string> {
  const traceparent = currentTraceparent();
  return traceparent === undefined ? {} : { [traceAnnotation]: traceparent };
}

/** An annotation stays on its object, so it counts only in the change that wrote it. */
export function traceparentOf({ type, object, previous, initial }: Change<KubeObject>): string | undefined {
  const traceparent = object.metadata.annotations?.[traceAnnotation];
  const isNew = !initial && type !== 'deleted' && traceparent !== previous?.metadata.annotations?.[traceAnnotation];
  return isNew ? traceparent : undefined;
}
