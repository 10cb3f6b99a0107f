#!/usr/bin/env node
import { app } from './app.ts';
import { runCommand } from './import/command.ts';

const args = process.argv.slice(2);
if (args.length === 0) {
  // Loaded only here: Nest's decorators need the build, and `import` also runs from source.
  const { runApp } = await import('@trimtab/controller-host/main');
  await runApp(app);
} else {
  const { exitCode, stdout, stderr } = runCommand(args);
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  process.exitCode = exitCode;
}
