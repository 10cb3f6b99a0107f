// Builds one command into .local/commands/NAME, from only the npm packages that it uses. Such a bundle takes a few
// megabytes, starts quickly, and needs no Node that can run TypeScript.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { basename, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { localFolder, root } from './environment.mjs';
import { installLockedPackages, lockFile } from './npm.mjs';

const polyfills = join(root, 'tools/bootstrap/polyfills');
const withPolyfill = { 'node:fs': 'fs.mjs', 'node:fs/promises': 'fs-promises.mjs' };

/** Three folders deep, as a library's source is: that is how libs/local-cluster finds the workspace. */
const folderOf = (name) => join(localFolder, 'commands', name);

/** What to pass to `node` to run the command. Its worker threads inherit the `--import`. */
export function bundleArguments({ name }) {
  return ['--import', pathToFileURL(join(folderOf(name), 'language.js')).href, join(folderOf(name), 'main.js')];
}

function digestOf(sources) {
  const hash = createHash('sha256');
  const paths = sources.map((source) => join(root, source));
  for (const path of paths) hash.update(existsSync(path) ? readFileSync(path) : path);
  return hash.digest('hex');
}

function isCurrent(name) {
  const stamp = join(folderOf(name), 'built-from.json');
  if (!existsSync(stamp)) return false;
  const { sources, digest } = JSON.parse(readFileSync(stamp, 'utf8'));
  return digestOf(sources) === digest;
}

const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];

/**
 * Resolves the imports in the workspace's source, with no node_modules there. `resolvePackage` resolves those that
 * name an npm package. Our modules count as free of side effects, so a library's index brings only what is used of it.
 */
function workspaceImports(locked, resolvePackage) {
  const setup = (build) =>
    build.onResolve({ filter: /^[^.]|\.ts$/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
      if (pluginData === 'resolving' || kind === 'entry-point' || importer.includes('/node_modules/')) return undefined;
      if (withPolyfill[path] && resolveDir !== polyfills) return { path: join(polyfills, withPolyfill[path]) };
      if (isBuiltin(path)) return { external: true, sideEffects: false };
      const resolveFrom = (folder) => build.resolve(path, { kind, resolveDir: folder, pluginData: 'resolving' });
      if (path.startsWith('.')) return { ...(await resolveFrom(resolveDir)), sideEffects: false };
      // A package can import itself by its name, so its own folder is a place to resolve that name from.
      const { link, resolved } = locked[`node_modules/${packageOf(path)}`] ?? {};
      if (link) return { ...(await resolveFrom(join(root, resolved))), sideEffects: false };
      return resolvePackage({ path, importer, resolveFrom });
    });
  return { name: 'workspace-imports', setup };
}

async function build({ name, main, workers = [] }, work, progress) {
  const locked = JSON.parse(readFileSync(lockFile, 'utf8')).packages;
  const versionOf = (dependency, importer) => {
    const workspace = /^(tools|[^/]+\/[^/]+)/.exec(relative(root, importer))[0];
    return (locked[`${workspace}/node_modules/${dependency}`] ?? locked[`node_modules/${dependency}`]).version;
  };
  const bundler = { esbuild: versionOf('esbuild', polyfills) };
  await installLockedPackages(bundler, locked, work, progress);
  const esbuild = createRequire(join(work, 'package.json'))('esbuild');
  const entries = { main, language: 'tools/bootstrap/polyfills/language.mjs' };
  for (const worker of workers) entries[basename(worker, '.ts')] = worker;
  const bundle = (resolvePackage, more) =>
    esbuild.build({
      absWorkingDir: root,
      entryPoints: entries,
      outdir: join(work, 'bundle'),
      bundle: true,
      // With splitting, an `import()` in code that is dropped would still get a chunk, and need its packages.
      splitting: false,
      minifyWhitespace: true,
      lineLimit: 200,
      platform: 'node',
      format: 'esm',
      target: 'node20',
      conditions: ['@trimtab/source'],
      banner: {
        js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
      },
      plugins: [workspaceImports(locked, resolvePackage)],
      logLevel: 'silent',
      ...more,
    });

  // A first pass leaves the packages out. The imports that remain in its output are the ones in use.
  const versions = new Map();
  const leaveOut = ({ path, importer }) => {
    versions.set(path, versionOf(packageOf(path), importer));
    return { external: true, sideEffects: importer.startsWith(polyfills) };
  };
  const { metafile } = await bundle(leaveOut, { write: false, metafile: true });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports.map(({ path }) => path));
  const used = imports.filter((path) => versions.has(path));
  const packages = Object.fromEntries(used.map((path) => [packageOf(path), versions.get(path)]));
  await installLockedPackages({ ...bundler, ...packages }, locked, work, progress);

  progress.status('bundling');
  await bundle((found) => (used.includes(found.path) ? found.resolveFrom(work) : leaveOut(found)));
  const sources = ['package-lock.json', 'tools/bootstrap/command-bundle.mjs', ...Object.keys(metafile.inputs)];
  writeFileSync(join(work, 'bundle/package.json'), '{ "type": "module" }\n');
  writeFileSync(join(work, 'bundle/built-from.json'), JSON.stringify({ sources, digest: digestOf(sources) }));
  rmSync(folderOf(name), { recursive: true, force: true });
  renameSync(join(work, 'bundle'), folderOf(name));
}

export function planCommandBundle(command) {
  if (isCurrent(command.name)) return {};
  async function install(progress) {
    const work = `${folderOf(command.name)}.building`;
    rmSync(work, { recursive: true, force: true });
    mkdirSync(work, { recursive: true });
    await build(command, work, progress).finally(() => rmSync(work, { recursive: true, force: true }));
  }
  return { title: 'Build this command from its packages', install };
}
