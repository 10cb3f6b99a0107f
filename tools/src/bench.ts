// Runs the named benchmark suites, or all. A suite is a program: `<project>/bench/<suite>.bench.ts`.
import { basename } from 'node:path';
import { buildApps, findFiles, succeeds } from './workspace.ts';

const suites = new Map(
  findFiles('{apps/*,libs/*,tools}/bench/*.bench.ts').map((file) => [basename(file, '.bench.ts'), file]),
);
const [suite, ...args] = process.argv.slice(2);
const chosen = [...suites].filter(([name]) => suite === undefined || name === suite);

if (chosen.length === 0) console.error(`No such suite. There are: ${[...suites.keys()].join(', ')}.`);
const passed =
  chosen.length > 0 && buildApps() && chosen.every(([, file]) => succeeds('node', ['--expose-gc', file, ...args]));
process.exitCode = passed ? 0 : 1;
