import { systemClock, type Clock } from './clock.ts';

/** Waits, or returns early once `signal` aborts. It never throws, which suits loops that test the signal anyway. */
export function pause(ms: number, signal?: AbortSignal, clock: Clock = systemClock): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      timer.clear();
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    const timer = clock.after(signal?.aborted ? 0 : ms, finish);
    signal?.addEventListener('abort', finish);
  });
}

/** Waits for `work` to settle, for at most `ms`. */
export async function settleWithin(work: Promise<unknown>, ms: number): Promise<void> {
  const settled = new AbortController();
  await Promise.race([work.catch(() => undefined), pause(ms, settled.signal)]);
  settled.abort();
}

export class DeadlineError extends Error {
  override readonly name = 'DeadlineError';
}

export interface Deadline {
  signal: AbortSignal;
  /** Call when the work ends, to free the timer and the parent's listener. */
  clear: () => void;
  /** As `clear`, and it aborts whatever still uses the signal. */
  cancel: (reason: Error) => void;
}

/** A signal that aborts with its parent, or after `ms` with an error that names `activity`. */
export function deadline(ms: number, activity: string, parent?: AbortSignal, clock: Clock = systemClock): Deadline {
  const controller = new AbortController();
  const follow = (): void => controller.abort(parent?.reason);
  const expire = (): void => controller.abort(new DeadlineError(`${activity} took over ${ms / 1000} s`));
  const timer = clock.after(ms, expire);
  const clear = (): void => {
    timer.clear();
    parent?.removeEventListener('abort', follow);
  };
  if (parent?.aborted) follow();
  parent?.addEventListener('abort', follow);
  return {
    signal: controller.signal,
    clear,
    cancel(reason) {
      clear();
      controller.abort(reason);
    },
  };
}

/** Settles as `work` does, or rejects `graceMs` after `signal` aborts, leaving behind work that ignores it. */
export function abandonOnAbort<T>(work: Promise<T>, signal: AbortSignal, graceMs = 0): Promise<T> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    const abandon = (): void => {
      timer = setTimeout(reject, graceMs, signal.reason);
    };
    if (signal.aborted) abandon();
    signal.addEventListener('abort', abandon);
    void work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener('abort', abandon);
    });
  });
}
