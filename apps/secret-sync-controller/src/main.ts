const args = process.argv.slice(2);

if (args.length > 0) {
  const { check } = await import('./check/check.ts');
  const { exitCode, output } = await check(args, process.env);
  console[exitCode === 2 ? 'error' : 'log'](output);
  process.exitCode = exitCode;
} else {
  // Nest's decorators need it, and a split bundle does not keep the order of imports.
  await import('reflect-metadata');
  const [{ runApp }, { app }] = [await import('@trimtab/controller-host/main'), await import('./app.ts')];
  await runApp(app);
}
