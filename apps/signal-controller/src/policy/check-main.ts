// `signal-controller check`, as a program that loads nothing of the controller.
import { messageOf } from '@trimtab/reconcile-kit';
import { check } from './check.ts';

const usage = `Usage:
  signal-controller                        runs the controller
  signal-controller check POLICY [SIGNAL]  compiles a .rego file or a folder, and prints what it decides
  trimtab check policy POLICY [SIGNAL]     the same`;

const [command, policy, signal, ...surplus] = process.argv.slice(2);
if (process.argv.includes('--help') || process.argv.includes('-h')) {
  console.log(usage);
} else if (command === 'check' && policy !== undefined && surplus.length === 0) {
  try {
    process.stdout.write(await check(policy, signal));
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
} else {
  console.error(usage);
  process.exitCode = 2;
}
