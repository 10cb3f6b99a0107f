/** A cycle may pass through these files, and through no other. Remove a line when its cycle goes. */
const knownCycles = ['apps/secret-sync-controller/src/(context|sync/memory|sources/read-archive)[.]ts'];

export default {
  forbidden: [
    {
      name: 'no-import-cycle',
      comment: 'Imports run one way, those of types too. Move what both sides need into a file below them.',
      severity: 'error',
      from: { pathNot: knownCycles },
      to: { circular: true },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    includeOnly: '^(apps|libs|tools)/',
    exclude: '\\.test\\.ts$|node_modules',
  },
};
