export default {
  forbidden: [
    {
      name: 'no-import-cycle',
      comment: 'Imports run one way, those of types too. Move what both sides need into a file below them.',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    includeOnly: '^(apps|libs|tools)/',
    exclude: '\\.test\\.ts$|node_modules',
  },
};
