// Draws the list of steps: in place on a terminal, and as plain lines anywhere else.
import { stripVTControlCharacters } from 'node:util';

const titleWidth = 40;
const frameMs = 100;
const spinner = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const [red, green, cyan, dim] = [31, 32, 36, 2];
const endings = { done: ['✓', green], failed: ['✗', red], stopped: ['-', dim] };

function elapsed({ startedAt, endedAt = performance.now() }) {
  const seconds = Math.round((endedAt - startedAt) / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${String(seconds % 60).padStart(2, '0')}s`;
}

const titleAndTime = (row) => `${row.title.padEnd(titleWidth)} ${elapsed(row).padStart(6)}`;

function plainLines(stream) {
  return {
    show: (row) => stream.write(row.ending ? `${endings[row.ending][0]} ${titleAndTime(row)}\n` : `… ${row.title}\n`),
    close() {},
  };
}

function redrawnLines(stream, rows) {
  const paint = (colour, text) => (stream.hasColors() ? `\x1b[${colour}m${text}\x1b[0m` : text);
  let drawn = 0;

  function lineOf(row) {
    const frame = spinner[Math.floor(performance.now() / frameMs) % spinner.length];
    const [symbol, colour] = endings[row.ending] ?? [frame, cyan];
    // A line that wrapped would take two rows, and the next drawing would start one too low.
    const room = (stream.columns || 80) - 3;
    const text = titleAndTime(row).slice(0, room);
    const status = row.ending ? '' : `  ${row.status}`.slice(0, room - text.length);
    return `${paint(colour, symbol)} ${text}${paint(dim, status)}\x1b[K\n`;
  }

  function draw() {
    // The cursor goes back to the list's first row, and what was typed below the list, such as ^C, is erased.
    stream.write(`\r${'\x1b[A'.repeat(drawn)}${rows.map(lineOf).join('')}\x1b[J`);
    drawn = rows.length;
  }

  const timer = setInterval(draw, frameMs).unref();
  return { show: draw, close: () => clearInterval(timer) };
}

export function displayOn(stream) {
  const rows = [];
  const lines = stream.isTTY && process.env.TERM !== 'dumb' ? redrawnLines(stream, rows) : plainLines(stream);

  function end(row, ending) {
    if (row.ending) return;
    lines.show(Object.assign(row, { ending, endedAt: performance.now() }));
  }

  return {
    add(title) {
      const row = { title, status: '', startedAt: performance.now() };
      rows.push(row);
      lines.show(row);
      return {
        status: (text) => void (row.status = stripVTControlCharacters(text).replaceAll(/\s+/g, ' ')),
        end: (ending) => end(row, ending),
      };
    },
    /** Nothing is drawn after this, even by a step that goes on. */
    close() {
      for (const row of rows) end(row, 'stopped');
      lines.close();
    },
  };
}
