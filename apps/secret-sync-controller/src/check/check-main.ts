// `secret-sync-controller check`, as a program that loads nothing of the controller.
import { check } from './check.ts';

const { exitCode, output } = await check(process.argv.slice(2), process.env);
console[exitCode === 2 ? 'error' : 'log'](output);
process.exitCode = exitCode;
