import { findFiles, succeeds } from './workspace.ts';

const checks: Record<string, () => boolean> = {
  format: () => succeeds('prettier', ['--check', '--log-level=warn', '.']),
  types: () =>
    ['tsconfig.source.json', 'apps/console/src/page'].every((project) => succeeds('tsc', ['--project', project])),
  // The module-boundary rule reads Nx's cached project graph, and passes anything when there is none.
  lint: () =>
    succeeds('nx', ['graph', '--file=.local/cache/project-graph.json']) &&
    succeeds('eslint', ['--max-warnings=0', '.'], { NODE_OPTIONS: '--max-old-space-size=4096' }),
  // Pods run these with BusyBox, or with a shell that can do more.
  'shell scripts': () =>
    succeeds('shellcheck', [
      ...['--shell=busybox', '--severity=warning', '--external-sources', '--source-path=SCRIPTDIR'],
      ...findFiles('{apps,libs}/*/src/**/*.sh'),
    ]),
  python: () =>
    succeeds('ruff', ['check', '--quiet', 'apps']) && succeeds('ruff', ['format', '--check', '--quiet', 'apps']),
  'import cycles': () =>
    succeeds('depcruise', ['--config=.dependency-cruiser.mjs', ...findFiles('{apps/*,libs/*,tools}/src')]),
  'dead code': () => succeeds('knip', ['--no-progress', '--treat-config-hints-as-errors']),
  'generated files': () => succeeds('node', ['tools/src/generate.ts', '--check']),
  'released interfaces': () => succeeds('node', ['tools/src/compatibility/check.ts']),
};

for (const [name, check] of Object.entries(checks)) {
  const passed = check();
  console.log(`${name}: ${passed ? 'ok' : 'FAILED'}`);
  if (!passed) process.exitCode = 1;
}
