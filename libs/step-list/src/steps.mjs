// The installer shows its steps before any package exists, and on Node 20. So this is plain JavaScript that imports
// only Node's own modules. Its types and their documentation are in steps.d.mts.
import { once } from 'node:events';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { displayOn } from './display.mjs';

export class StepFailure extends Error {}

const interruptions = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const tailLines = 12;

function reportOf({ error, tail }, { log, whenFailed }) {
  const nearby = relative(process.cwd(), log);
  const path = nearby.startsWith('..') ? log : nearby;
  const quoted = tail.map((line) => `  ${line}`).join('\n');
  const fromLog = tail.length > 0 ? `The end of its output, from ${path}:\n${quoted}` : `The log is ${path}.`;
  return `\n${[error.message, fromLog, error.advice ?? whenFailed].join('\n\n')}`;
}

/** Node would print a warning into the middle of the list. Returns a function that prints them, and ends the wait. */
function holdWarnings() {
  const [printers, held] = [process.listeners('warning'), new Set()];
  const hold = ({ message }) => held.add(message);
  process.removeAllListeners('warning').on('warning', hold);
  return () => {
    process.off('warning', hold);
    for (const printer of printers) process.on('warning', printer);
    for (const message of held) process.stderr.write(`! ${message}\n`);
  };
}

export async function withSteps(options, work) {
  mkdirSync(dirname(options.log), { recursive: true });
  writeFileSync(options.log, '', { mode: 0o600 });
  const display = displayOn(process.stderr);
  const releaseWarnings = holdWarnings();
  const stop = new AbortController();
  const started = [];
  let failure, interruption;

  async function run(title, stepWork) {
    stop.signal.throwIfAborted();
    const write = (text) => appendFileSync(options.log, `${new Date().toISOString()} [${title}] ${text}\n`);
    const row = display.add(title);
    const tail = [];
    let shown;
    write('started');
    try {
      const result = await stepWork({
        signal: stop.signal,
        status(text) {
          if (text !== shown) write(text);
          row.status((shown = text));
        },
        log(line) {
          write(line);
          if (tail.push(line) > tailLines) tail.shift();
        },
      });
      write('done');
      row.end('done');
      return result;
    } catch (error) {
      write(stop.signal.aborted ? 'stopped' : error.stack);
      row.end(stop.signal.aborted ? 'stopped' : 'failed');
      failure ??= { error, tail };
      stop.abort();
      throw error;
    }
  }

  function step(title, stepWork) {
    const result = run(title, stepWork);
    // The list reports a failure itself, so the caller may await a step late, or never.
    started.push(result.catch(() => {}));
    return result;
  }

  function interrupt(signal) {
    interruption ??= signal;
    stop.abort();
  }

  for (const signal of interruptions) process.on(signal, interrupt);
  try {
    const result = await Promise.race([once(stop.signal, 'abort'), work(step)]);
    if (!stop.signal.aborted) return result;
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    stop.abort();
    if (options.waitForSteps) await Promise.all(started);
    display.close();
    releaseWarnings();
    // While the listeners are still there: one Ctrl-C may arrive twice, from the terminal and from a parent.
    if (interruption) process.stderr.write(`\nInterrupted. ${options.whenInterrupted}\n`);
    for (const signal of interruptions) process.off(signal, interrupt);
  }
  if (interruption === undefined) throw new StepFailure(reportOf(failure, options), { cause: failure.error });

  // A shell stops its own script only if the command ended by the signal. Other listeners may delay that end.
  process.kill(process.pid, interruption);
  return new Promise(() => {});
}
