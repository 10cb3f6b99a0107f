export interface Timer {
  clear: () => void;
  /** Lets the process end although this timer is still set. */
  unref: () => void;
}

/** What a manager waits and tells the time by. A test can give it one that skips ahead, and so need not sit out a back-off or a Lease. */
export interface Clock {
  /** Milliseconds since some fixed moment. Like `performance.now()`, it never runs backwards. */
  now: () => number;
  after: (ms: number, callback: () => void) => Timer;
  /** The date and time, for schedules, expiry and timestamps. Default: the system's. Read it with `dateOf`. */
  date?: () => Date;
}

/** The date and time by a clock. A reconciler has it as `run.now()`. */
export function dateOf(clock: Clock): Date {
  return clock.date?.() ?? new Date();
}

/** Node fires a timer at once if it is set for longer than this, which is about 24 days. */
const longestDelayMs = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.now(),
  after(ms, callback) {
    const timer = setTimeout(callback, Math.min(ms, longestDelayMs));
    return { clear: () => clearTimeout(timer), unref: () => void timer.unref() };
  },
};
