import { stripVTControlCharacters } from 'node:util';
import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { displayOn } from './display.mjs';

/** Knows what a terminal does with a line that is too long, and with the codes that move up and erase. */
function terminal(columns) {
  const rows: string[] = [];
  let row = 0;
  function write(text) {
    const [start, ...lines] = text.replaceAll('\x1b[K\n', '\n\0').replace('\r', '\0').split('\0');
    expect(start).toBe('');
    row -= text.split('\x1b[A').length - 1;
    for (const line of lines.filter((each) => each.endsWith('\n'))) {
      const shown = stripVTControlCharacters(line).trimEnd();
      for (let column = 0; column < shown.length; column += columns)
        rows[row++] = shown.slice(column, column + columns);
    }
  }
  return { isTTY: true, columns, hasColors: () => true, write, rows };
}

beforeEach(() => {
  jest.useFakeTimers();
  jest.replaceProperty(process, 'env', { TERM: 'xterm' });
});
afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
});

it('keeps one row for each step on a terminal, with its time and as much of its status as fits', () => {
  const screen = terminal(70);
  const display = displayOn(screen);
  const [first, second] = [display.add('Fetch'), display.add('Build')];
  second.status(`two\nlines ${'and more '.repeat(20)}`);
  jest.advanceTimersByTime(3000);
  first.end('done');
  jest.advanceTimersByTime(62_000);
  const gist = () => screen.rows.map((row) => row.replace(/ +/g, ' '));
  expect(gist()).toEqual(['✓ Fetch 3s', expect.stringMatching(/^. Build 1m 05s two lines and more$/)]);

  display.close();
  second.end('done');
  jest.advanceTimersByTime(5000);
  expect(gist()).toEqual(['✓ Fetch 3s', '- Build 1m 05s']);
});

it('writes no control code to a terminal that says it has none', () => {
  process.env.TERM = 'dumb';
  let written = '';
  const row = displayOn({ isTTY: true, write: (text) => (written += text) }).add('Fetch');
  row.status('half way');
  jest.advanceTimersByTime(2000);
  row.end('failed');
  expect(written).toMatch(/^… Fetch\n✗ Fetch +2s\n$/);
});
