// Bundles the app in the current folder into dist/apps/<app>/, whose main.js needs no node_modules.
// An argument names another folder for it.
import { globSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { transformFile } from '@swc/core';
import { build, type Plugin } from 'esbuild';
import { root } from './workspace.ts';

/** Nest looks for these at run time, and does without them. */
const optionalPeers = [
  'class-validator',
  'class-transformer',
  ...['microservices', 'websockets', 'platform-express'].map((name) => `@nestjs/${name}`),
  ...['multipart', 'static', 'view'].map((name) => `@fastify/${name}`),
];

/** esbuild emits no decorator metadata, and without it Nest injects `undefined`. */
const decoratorMetadata: Plugin = {
  name: 'decorator-metadata',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const { code } = await transformFile(path, {
        jsc: {
          target: 'esnext',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      });
      return { contents: code, loader: 'js' };
    });
  },
};

const usualFolder = join(root, 'dist', 'apps', basename(process.cwd()));
const outdir = process.argv[2] ?? usualFolder;
// A folder that the caller names may hold other things.
if (outdir === usualFolder) await rm(outdir, { recursive: true, force: true });
// With it, what an app imports on demand is not even parsed at start. But chunks may run in another order than their
// imports, so such an app must load what has side effects first, by itself.
const { splitBundle = false } = JSON.parse(await readFile('package.json', 'utf8')) as { splitBundle?: boolean };
await build({
  entryPoints: ['src/main.ts', ...globSync('src/**/*.worker.ts')],
  entryNames: '[name]',
  outdir,
  bundle: true,
  splitting: splitBundle,
  chunkNames: 'chunks/[name]-[hash]',
  platform: 'node',
  format: 'esm',
  target: 'node24',
  conditions: ['@trimtab/source'],
  external: optionalPeers,
  define: { __dirname: 'import.meta.dirname' },
  keepNames: true,
  // V8 keeps the source in memory, and at twice the size if one comment holds a character beyond Latin-1.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'external',
  plugins: [decoratorMetadata],
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
await writeFile(join(outdir, 'package.json'), '{ "type": "module" }\n');

// An app that needs more files beside its bundle writes them itself.
for (const step of globSync('src/**/*.bundle.ts')) {
  const { addTo } = (await import(resolve(step))) as { addTo: (folder: string) => Promise<void> };
  await addTo(outdir);
}
