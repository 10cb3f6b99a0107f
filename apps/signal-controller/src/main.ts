#!/usr/bin/env node
import { messageOf } from '@trimtab/reconcile-kit';
import { app } from './app.ts';
import { check } from './policy/check.ts';

const usage = `Usage:
  signal-controller                        runs the controller
  signal-controller check POLICY [SIGNAL]  compiles a .rego file or a folder, and prints what it decides
  trimtab check policy POLICY [SIGNAL]     the same`;

const [command, policy, signal, ...surplus] = process.argv.slice(2);
if (command === undefined) {
  // Imported late, because Node cannot load its decorators from source, and `check` runs from there too.
  const { runApp } = await import('@trimtab/controller-host/main');
  await runApp(app);
} else if (process.argv.includes('--help') || process.argv.includes('-h')) {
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
