// Compiles the two packages that are for use outside this workspace into their `dist` folders, for `npm pack`.
// It runs on the user's own Node, and needs only the compiler and those packages' dependencies.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { localFolder, root } from './environment.mjs';
import { hasNpmPackages, installLockedPackages, lockFile } from './npm.mjs';
import { runInstaller } from './programs.mjs';

/** In this order, since the second is compiled against the first one's declarations. */
const libraries = ['libs/reconcile-kit', 'libs/test-kit'];
const stamp = join(localFolder, 'kit-compiled-from');

function sources() {
  const inSource = (library) => readdirSync(join(root, library, 'src'), { recursive: true }).sort();
  const ofLibrary = (library) => [
    ...['package.json', 'tsconfig.pack.json'].map((name) => join(library, name)),
    ...inSource(library).flatMap((name) => (/(?<!\.test)\.ts$/.test(name) ? join(library, 'src', name) : [])),
  ];
  return ['tsconfig.base.json', ...libraries.flatMap(ofLibrary)];
}

function digestOf(paths) {
  const hash = createHash('sha256').update(readFileSync(lockFile));
  for (const path of paths) hash.update(path).update(readFileSync(join(root, path)));
  return hash.digest('hex');
}

/** Makes a workspace of only these libraries. Their declarations are inferred from their dependencies' types. */
async function prepare(work, progress) {
  for (const path of sources()) cpSync(join(root, path), join(work, path));
  const locked = JSON.parse(readFileSync(lockFile, 'utf8')).packages;
  const versionOf = (library, name) =>
    (locked[`${library}/node_modules/${name}`] ?? locked[`node_modules/${name}`]).version;
  const needed = libraries.flatMap((library) => {
    const { dependencies, peerDependencies } = locked[library];
    const names = ['typescript', '@types/node', ...Object.keys({ ...dependencies, ...peerDependencies })];
    return names.filter((name) => !name.startsWith('@trimtab/')).map((name) => [name, versionOf(library, name)]);
  });
  await installLockedPackages(Object.fromEntries(needed), locked, work, progress);
  mkdirSync(join(work, 'node_modules/@trimtab'));
  symlinkSync(join(work, libraries[0]), join(work, 'node_modules/@trimtab/reconcile-kit'));
}

async function compile(workspace, progress) {
  for (const library of libraries) {
    progress.status(library);
    rmSync(join(root, library, 'dist'), { recursive: true, force: true });
    const args = [join(workspace, 'node_modules/typescript/bin/tsc'), '--project', `${library}/tsconfig.pack.json`];
    await runInstaller(process.execPath, args, { name: 'tsc', statusOf: () => undefined, cwd: workspace }, progress);
    if (workspace !== root) cpSync(join(workspace, library, 'dist'), join(root, library, 'dist'), { recursive: true });
  }
}

export function planCompiledKit() {
  const digest = digestOf(sources());
  const hasOutput = libraries.every((library) => existsSync(join(root, library, 'dist')));
  if (hasOutput && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return {};
  async function install(progress) {
    const work = join(localFolder, 'kit.building');
    const removeWork = () => rmSync(work, { recursive: true, force: true });
    rmSync(stamp, { force: true });
    removeWork();
    try {
      const hasPackages = hasNpmPackages('all');
      if (!hasPackages) await prepare(work, progress);
      await compile(hasPackages ? root : work, progress);
    } finally {
      removeWork();
    }
    writeFileSync(stamp, digest);
  }
  return { title: 'Compile the kit', install };
}
