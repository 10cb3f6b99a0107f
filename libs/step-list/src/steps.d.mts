// knip follows imports to steps.mjs and not to this file, so `@public` tells it that these are in use.

/** What a step's work can say while it runs. @public */
export interface Progress {
  /** Aborts when another step has failed, or the user has interrupted the command. */
  signal: AbortSignal;
  /** Shows a few words beside the step, in place of the last ones. */
  status: (text: string) => void;
  /** Writes a line of a program's output to the log. The last ones are shown if the step fails. */
  log: (line: string) => void;
}

/** Adds a line to the list, and runs its work. Steps that are started together run side by side. @public */
export type Step = <Result>(title: string, work: (progress: Progress) => Promise<Result>) => Promise<Result>;

interface StepOptions {
  /** The log's path. Each list starts it anew. */
  log: string;
  /** What to tell the user after Ctrl-C. */
  whenInterrupted: string;
  /** What to tell the user after a failure, unless the error has an `advice` property of its own. */
  whenFailed: string;
  /** Whether the steps end on their signal, and are waited for. Otherwise the caller has to exit after a failure. */
  waitForSteps?: boolean;
}

/**
 * Shows the steps that `work` starts on standard error. At the first one that fails, it rejects with a message
 * for the user: the cause, the end of that step's output, and what to do.
 * After SIGINT, SIGTERM or SIGHUP, it ends the process by that signal.
 * @public
 */
export function withSteps<Result>(options: StepOptions, work: (step: Step) => Promise<Result>): Promise<Result>;
