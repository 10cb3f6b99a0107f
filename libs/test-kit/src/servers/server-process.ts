import { spawn } from 'node:child_process';
import { closeSync, fstatSync, openSync, readFileSync } from 'node:fs';
import { eventually } from './eventually.ts';

export interface ServerCommand {
  /** What errors call it. Default: the program. */
  name?: string;
  program: string;
  args: readonly string[];
  /** Both output streams are appended to this file, which only its owner can read. */
  log: string;
  cwd?: string;
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
  /** Ends the server, on `stop()` and when this process dies. Default SIGKILL. */
  stopSignal?: NodeJS.Signals;
  /** More options for setpriv(1), such as another user. */
  privileges?: readonly string[];
  /** Text that the server prints once it serves, or a probe that throws until then. Default: do not wait. */
  ready?: string | (() => Promise<unknown>);
}

export interface ServerProcess {
  pid: number | undefined;
  /** Resolves when the process ends for any reason, with an error that quotes the end of its log. */
  ended: Promise<Error>;
  signal: (signal: NodeJS.Signals) => void;
  /** Resolves once the process is gone. Safe to call twice. */
  stop: () => Promise<void>;
}

/** Starts a server and waits until it is ready. On Linux the kernel ends it when this process dies, however it dies. */
export async function startServerProcess(command: ServerCommand): Promise<ServerProcess> {
  const { program, name = program, args, log, cwd, env, stopSignal = 'SIGKILL', privileges = [], ready } = command;
  const logFile = openSync(log, 'a', 0o600);
  const logStart = fstatSync(logFile).size;
  const output = (): string => readFileSync(log).subarray(logStart).toString();
  const failure = (what: string): Error =>
    new Error(`${name} ${what}. The end of ${log}:\n${output().slice(-1500).trimEnd()}`);

  const [file, argv] =
    process.platform === 'linux'
      ? ['setpriv', [...privileges, '--pdeathsig', stopSignal, '--', program, ...args]]
      : [program, args];
  const child = spawn(file, argv, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', logFile, logFile] });
  closeSync(logFile);

  const gone = new AbortController();
  const ended = new Promise<Error>((resolve) => {
    const end = (what: string): void => {
      let error = new Error(`${name} ${what}.`);
      try {
        error = failure(what);
      } catch {
        // Its folder was removed first, and the log with it.
      }
      gone.abort(error);
      resolve(error);
    };
    child.once('error', (error) => end(`could not be started (${error.message})`));
    child.once('exit', (code, signal) => end(`ended with ${signal ?? `exit code ${String(code)}`}`));
  });
  const stop = async (): Promise<void> => {
    child.kill(stopSignal);
    await ended;
  };

  try {
    await eventually(
      async () => {
        if (typeof ready !== 'string') await ready?.();
        else if (!output().includes(ready)) throw new Error(`it never printed "${ready}"`);
      },
      { signal: gone.signal, timeoutMs: 170_000 },
    );
  } catch (error) {
    const cause = gone.signal.aborted ? await ended : failure(`did not become ready (${String(error)})`);
    await stop();
    throw cause;
  }
  return { pid: child.pid, ended, stop, signal: (signal) => void child.kill(signal) };
}
