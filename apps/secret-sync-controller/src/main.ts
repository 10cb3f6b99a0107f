if (process.argv.length > 2) {
  await import('./check/check-main.ts');
} else {
  // Nest's decorators need it, and a split bundle does not keep the order of imports.
  await import('reflect-metadata');
  const [{ runApp }, { app }] = [await import('@trimtab/controller-host/main'), await import('./app.ts')];
  await runApp(app);
}
