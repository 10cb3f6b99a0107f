#!/usr/bin/env node
import { app } from './app.ts';

if (process.argv.length > 2) {
  await import('./policy/check-main.ts');
} else {
  // Loaded only here: Nest's decorators need the build, and `check` also runs from source.
  const { runApp } = await import('@trimtab/controller-host/main');
  await runApp(app);
}
