// A migration may take hours, and a run must end in minutes. So attempts go on beside the runs, and wake their instance.
// Nothing here has to outlive the process: the database records what was applied, and the next attempt finds it there.
import { KeyedLimit } from '@trimtab/controller-host';
import { SourceError } from '@trimtab/flux-sources';
import { backoffMs, messageOf, type Manager, type ObjectRef } from '@trimtab/reconcile-kit';
import { projectRefOf } from '../api/project-labels.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { attempt, type Attempted, type Request } from './attempt.ts';

interface Entry {
  request: Pick<Request, 'known' | 'observed'>;
  stop: AbortController;
  isRunning: boolean;
  /** Until a run has taken it. */
  result?: Attempted | undefined;
  error?: { reason: string; message: string } | undefined;
  failures: number;
  /** By the manager's clock. Only other inputs are tried sooner. */
  nextAt: number;
}

/** Each holds an artifact in memory. With a limit for each team, none waits for another's. */
const attemptsPerTeam = 2;
const retryBackoff = { firstMs: 1000, longestMs: 300_000 };
/** Someone may mend the history with the CLI, which nothing tells us of. */
const recheckMs = 300_000;

export class Attempts {
  readonly #manager: Manager;
  readonly #wake: (instance: ObjectRef) => void;
  readonly #entries = new Map<string, Entry>();
  readonly #limit = new KeyedLimit(attemptsPerTeam);

  constructor(manager: Manager, wake: (instance: ObjectRef) => void) {
    this.#manager = manager;
    this.#wake = wake;
    manager.whileRunning('migrations', (signal) => {
      signal.addEventListener('abort', () => [...this.#entries.keys()].forEach((uid) => this.cancel(uid)));
    });
  }

  /** The instance's last attempt, if this process has made one. */
  last(uid: string): Readonly<Entry> | undefined {
    return this.#entries.get(uid);
  }

  /** Begins an attempt, unless one is under way or it is too early. */
  begin(instance: SupabaseInstance, request: Request): void {
    const { uid, name } = instance.metadata;
    const last = this.#entries.get(uid);
    const isRepeat = last?.request.observed.inputs === request.observed.inputs;
    if (last?.isRunning || last?.result || (isRepeat && this.#manager.clock.now() < last.nextAt)) return;
    const { error, failures = 0 } = isRepeat ? last : {};
    const entry: Entry = { request, stop: new AbortController(), isRunning: true, error, failures, nextAt: 0 };
    this.#entries.set(uid, entry);
    void this.#limit
      .run(projectRefOf(instance)?.namespace ?? uid, () => attempt(request, entry.stop.signal))
      .then(
        (result) => Object.assign(entry, { result, error: undefined }),
        (cause: unknown) => this.#fail(entry, name, cause),
      )
      .finally(() => {
        entry.isRunning = false;
        this.#wake({ name });
      });
  }

  /** Says that the result is dealt with, or why it could not be. */
  settle({ metadata: { uid, name } }: SupabaseInstance, cause?: unknown): void {
    const entry = this.#entries.get(uid);
    if (!entry?.result) return;
    const { phase, warnings } = entry.result.status;
    entry.result = undefined;
    if (cause !== undefined) this.#fail(entry, name, cause);
    else if (phase !== 'Applied' || warnings) entry.nextAt = this.#manager.clock.now() + recheckMs;
  }

  cancel(uid: string): void {
    this.#entries.get(uid)?.stop.abort();
    this.#entries.delete(uid);
  }

  #fail(entry: Entry, name: string, cause: unknown): void {
    if (entry.stop.signal.aborted) return;
    const { clock } = this.#manager;
    const reason = cause instanceof SourceError ? 'FetchFailed' : 'Retrying';
    const delayMs = backoffMs(++entry.failures, retryBackoff);
    entry.error = { reason, message: `The migrations will be tried again after: ${messageOf(cause)}` };
    entry.nextAt = clock.now() + delayMs;
    clock.after(delayMs + 1, () => this.#wake({ name })).unref();
  }
}
