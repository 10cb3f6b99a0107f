import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import jest from 'eslint-plugin-jest';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Which layers each layer may import. A project names its layer in its package.json. */
const layers = {
  kit: [],
  local: ['kit', 'local'],
  runtime: ['kit', 'runtime'],
  test: ['kit', 'runtime', 'local', 'test'],
  app: ['kit', 'runtime'],
  cli: ['kit', 'runtime', 'local'],
  tools: ['kit', 'runtime', 'local', 'test'],
};

/** Tests and benchmarks may import these, whatever their layer. */
const testLibraries = ['@trimtab/testbed', '@trimtab/local-cluster'];

/** These still throw outcomes or save status in the middle of a run. The list may only shrink. */
const usersOfDeprecatedKit = ['apps/supabase-operator/src/database/**'];

function boundaries(allow) {
  const depConstraints = Object.entries(layers).map(([layer, allowed]) => ({
    sourceTag: `layer:${layer}`,
    onlyDependOnLibsWithTags: allowed.map((name) => `layer:${name}`),
  }));
  // Tests of a library use the testbed, which uses that library.
  const ignoredCircularDependencies = [['*', '@trimtab/testbed']];
  // An app with commands loads the host's Nest side late, and the rest of it at once.
  const checkDynamicDependenciesExceptions = ['@trimtab/controller-host'];
  return ['error', { allow, depConstraints, ignoredCircularDependencies, checkDynamicDependenciesExceptions }];
}

export default defineConfig(
  globalIgnores(['**/dist', '.local', '.nx']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, linterOptions: { reportUnusedDisableDirectives: 'error' } },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    plugins: { '@nx': nx },
    languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@nx/enforce-module-boundaries': boundaries([]),
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      // Nest declares its option types as classes.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      eqeqeq: 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: "CallExpression[callee.property.name='regex'][arguments.length=1]",
          message: 'Say in words what the text must be, or zod prints the regular expression.',
        },
      ],
    },
  },
  {
    files: ['apps/console/src/page/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { parserOptions: { project: './apps/console/src/page/tsconfig.json' } },
  },
  {
    // This rule does not see that a decorator of a parameter uses a value.
    files: ['**/*.controller.ts'],
    rules: { 'no-useless-assignment': 'off' },
  },
  {
    // The kit goes on honouring what it has deprecated.
    files: [...usersOfDeprecatedKit, 'libs/reconcile-kit/src/{index,reconcile/lifecycle,children/children}.ts'],
    rules: { '@typescript-eslint/no-deprecated': 'off' },
  },
  {
    files: ['**/bench/**/*.ts'],
    rules: { '@nx/enforce-module-boundaries': boundaries(['@trimtab/testbed/**', ...testLibraries]) },
  },
  {
    // Tests carry no type annotations, so of the typed rules they keep only the one that finds a missing `await`.
    files: ['**/*.test.ts', '**/test/**/*.ts'],
    extends: [jest.configs['flat/recommended']],
    rules: {
      ...typescript.configs.disableTypeChecked.rules,
      '@nx/enforce-module-boundaries': boundaries(testLibraries),
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-non-null-assertion': 'off',
      'jest/expect-expect': ['error', { assertFunctionNames: ['expect', 'expect*', '*.expect*', 'fc.assert'] }],
      'jest/no-disabled-tests': 'error',
      'no-restricted-syntax': 'off',
      // Set-up waits for a state with `eventually(() => expect(...))`.
      'jest/no-standalone-expect': 'off',
    },
  },
);
