import { randomUUID } from 'node:crypto';
import { SpanStatusCode, type Span, type Tracer } from '@opentelemetry/api';
import type { Logger } from 'pino';
import type { Informer } from '../cache/informer.ts';
import type { KubeClient } from '../client/client.ts';
import { keyOf, type KubeObject } from '../resources/objects.ts';
import { findCondition, type CommonStatus } from '../status/conditions.ts';
import { abandonOnAbort, deadline } from '../time/waiting.ts';
import { ActiveRun, type RunSetting } from './active-run.ts';
import { advance, outcomeOfError } from './lifecycle.ts';
import { done, type Outcome } from './outcomes.ts';
import { StaleObjectError, Subject } from './subject.ts';
import { contextFrom, traceFields } from './tracing.ts';

export interface RunnerParts<T extends KubeObject> extends RunSetting<T> {
  name: string;
  informer: Informer<T>;
  client: KubeClient;
  log: Logger;
  tracer: Tracer;
}

export interface RunRequest<T> {
  object: T;
  /** Aborts when this replica stops owning the object. */
  ownership: AbortSignal;
  traceparent: string | undefined;
  onWritten: (object: KubeObject) => void;
}

/** `stale`: the object had changed. `interrupted`: this replica no longer owns it. Neither is the object's failure. */
export type RunResult = Outcome | { type: 'stale' } | { type: 'interrupted' };

/** How long an aborted run may take to return before it is left behind. Its client is dead either way. */
const abortGraceMs = 2000;
const runEnded = new Error('the run has ended');

function report(result: RunResult, before: KubeObject & { status?: CommonStatus }, log: Logger, span: Span): void {
  span.setAttribute('reconcile.outcome', result.type);
  if (!('reason' in result)) {
    log.debug({ outcome: result.type }, 'run ended early');
    return;
  }
  const fields = { outcome: result.type, reason: result.reason, detail: result.message };
  if (result.type === 'retry' || result.type === 'stalled') {
    span.setStatus({ code: SpanStatusCode.ERROR, message: result.message });
    // An error's other fields may hold a whole request, with its secrets.
    const stack = result.type === 'retry' && result.cause instanceof Error ? result.cause.stack : undefined;
    log.error({ ...fields, stack }, 'reconcile failed');
  } else if (result.type === 'wait' && findCondition(before, 'Ready')?.message !== result.message) {
    log.warn(fields, 'waiting for a dependency');
  } else {
    log.debug(fields, 'reconciled');
  }
}

/** Carries out single runs: the span, the deadline, the reconciler and the status write. It never rejects. */
export class Runner<T extends KubeObject> {
  readonly #parts: RunnerParts<T>;

  constructor(parts: RunnerParts<T>) {
    this.#parts = parts;
  }

  run(request: RunRequest<T>): Promise<RunResult> {
    const { name, tracer } = this.#parts;
    const object = keyOf(request.object.metadata);
    const reconcileID = randomUUID();
    const attributes = { 'reconcile.controller': name, 'reconcile.key': object, 'reconcile.id': reconcileID };
    return tracer.startActiveSpan(
      `reconcile ${name}`,
      { attributes },
      contextFrom(request.traceparent),
      async (span) => {
        const log = this.#parts.log.child({ object, reconcileID, ...traceFields(span) });
        const result = await this.#runAndConclude(request, log).catch((error: unknown): RunResult => {
          if (request.ownership.aborted) return { type: 'interrupted' };
          return error instanceof StaleObjectError ? { type: 'stale' } : outcomeOfError(error);
        });
        report(result, request.object, log, span);
        span.end();
        return result;
      },
    );
  }

  async #runAndConclude({ object, ownership, onWritten }: RunRequest<T>, log: Logger): Promise<Outcome> {
    const { options, informer, client, clock } = this.#parts;
    const subject = new Subject(object, informer, onWritten);
    const { signal, cancel } = deadline(options.timeoutMs ?? 120_000, 'the run', ownership, clock);
    const run = new ActiveRun(this.#parts, { subject, signal, client: client.with({ signal }), log, onWritten });
    const outcome = await abandonOnAbort(advance(options, subject, run), signal, abortGraceMs)
      .catch((error: unknown) => {
        if (error instanceof StaleObjectError) throw error;
        return outcomeOfError(signal.aborted ? signal.reason : error);
      })
      // What the reconciler left in flight, say after one of several promises failed, must not outlive its permit.
      .finally(() => cancel(runEnded));
    ownership.throwIfAborted();
    if (outcome === 'released') return done();
    if (outcome.type !== 'deferred') await run.conclude(outcome, client.with({ signal: ownership }));
    return outcome;
  }
}
