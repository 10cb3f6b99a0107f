const swc = {
  jsc: {
    target: 'esnext',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true },
  },
};

function tier(displayName, testRegex) {
  return {
    displayName,
    testRegex,
    roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/tools'],
    cacheDirectory: '<rootDir>/.local/cache/jest',
    extensionsToTreatAsEsm: ['.ts'],
    transform: { '\\.ts$': ['@swc/jest', swc] },
    runner: '<rootDir>/tools/jest/runner.mjs',
    testEnvironment: '<rootDir>/tools/jest/environment.mjs',
    testEnvironmentOptions: { customExportConditions: ['@trimtab/source', 'node'] },
  };
}

export default {
  // Generous, because tests wait for an end state and never measure time.
  testTimeout: 180_000,
  // The database's long tests share a node. Under the default of 5, the last would begin when the first had ended.
  maxConcurrency: 8,
  testSequencer: '<rootDir>/tools/jest/slow-first.mjs',
  workerIdleMemoryLimit: '1GB',
  projects: [
    tier('unit', '/src/.*\\.test\\.ts$'),
    tier('servers', '(apps/[^/]+|libs/[^/]+|tools)/test/.*(?<!\\.bind|\\.cluster)\\.test\\.ts$'),
    tier('bind', '\\.bind\\.test\\.ts$'),
    tier('cluster', '\\.cluster\\.test\\.ts$'),
  ],
};
