/** An object that waits for days must not make a trace that long. */
const longestTraceMs = 10 * 60_000;

/**
 * The trace that each key's runs belong to. A change seldom takes one run, and the later ones are woken by what knows
 * of no trace, such as a pod that became ready. So a key stays in its trace until it has settled.
 */
export class OpenTraces {
  readonly #byKey = new Map<string, { traceparent: string; endsAt: number }>();
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  join(key: string, traceparent: string): void {
    this.#byKey.set(key, { traceparent, endsAt: this.#now() + longestTraceMs });
  }

  of(key: string): string | undefined {
    const trace = this.#byKey.get(key);
    return trace && this.#now() < trace.endsAt ? trace.traceparent : undefined;
  }

  /** Given the trace of a run that has ended, it keeps another that the key joined meanwhile. */
  leave(key: string, traceparent: string | undefined = this.#byKey.get(key)?.traceparent): void {
    if (this.#byKey.get(key)?.traceparent === traceparent) this.#byKey.delete(key);
  }
}
