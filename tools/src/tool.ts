// `npm run tool -- prettier --write .` runs any program of the toolchain or of node_modules.
import { succeeds } from './workspace.ts';

const [program, ...args] = process.argv.slice(2);
if (program === undefined) console.error('Usage: npm run tool -- PROGRAM [ARGUMENT...]');
process.exitCode = program !== undefined && succeeds(program, args) ? 0 : 1;
