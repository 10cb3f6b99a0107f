// Builds the page into the folder `page` beside the server's bundle, with each file also compressed.
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { build } from 'vite';

export async function addTo(folder: string): Promise<void> {
  const outDir = join(folder, 'page');
  // Vite would follow a test runner's NODE_ENV, and take React's build for development.
  process.env.NODE_ENV = 'production';
  await build({
    root: join(import.meta.dirname, 'page'),
    configFile: false,
    logLevel: 'error',
    resolve: { conditions: ['@trimtab/source', 'module', 'browser', 'production'] },
    build: { outDir, emptyOutDir: true, reportCompressedSize: false },
  });
  for (const file of globSync('**/*.{js,css}', { cwd: outDir }).map((name) => join(outDir, name))) {
    const content = readFileSync(file);
    writeFileSync(`${file}.gz`, gzipSync(content, { level: 9 }));
    writeFileSync(`${file}.br`, brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }));
  }
}
