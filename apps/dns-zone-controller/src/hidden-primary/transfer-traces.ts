import { SpanKind, type Tracer } from '@opentelemetry/api';
import { contextFrom, currentTraceparent } from '@trimtab/reconcile-kit';
import type { HiddenPrimary } from './hidden-primary.ts';
import type { Response } from './responder.ts';
import type { ServedZone } from './served-zone.ts';

/** A transfer that comes later than this has another cause than the change, such as a new pod. */
const CAUSED_WITHIN_MS = 60_000;

/** DNS carries no trace context. So a transfer joins the trace of the run that published what it sends. */
export class TransferTraces {
  readonly #tracer: Tracer;
  readonly #published = new WeakMap<ServedZone, { traceparent: string | undefined; at: number }>();

  constructor(tracer: Tracer, primary: HiddenPrimary) {
    this.#tracer = tracer;
    primary.on('published', (zone) =>
      this.#published.set(zone, { traceparent: currentTraceparent(), at: performance.now() }),
    );
  }

  /** The same response. If it is a transfer, a span lasts while its messages are read. */
  traced(response: Response): Response {
    return response.transferred ? { ...response, messages: this.#inSpan(response, response.transferred) } : response;
  }

  *#inSpan({ result, messages }: Response, zone: ServedZone): Generator<Buffer> {
    const published = this.#published.get(zone);
    const cause = published && performance.now() - published.at < CAUSED_WITHIN_MS ? published.traceparent : undefined;
    const attributes = { 'dns.zone': zone.name, 'dns.serial': zone.serial, 'dns.transfer': result };
    const span = this.#tracer.startSpan('transfer zone', { kind: SpanKind.SERVER, attributes }, contextFrom(cause));
    try {
      yield* messages;
    } finally {
      span.end();
    }
  }
}
