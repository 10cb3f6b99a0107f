import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { workspace } from '../../programs.ts';
import type { ImageRecipe } from '../recipe.ts';

const name = '@supabase/postgres-meta';

function folderOf(dependency: string, dependant: string): string | undefined {
  const folder = join(dependant, 'node_modules', dependency);
  if (existsSync(folder)) return folder;
  return dependant === workspace ? undefined : folderOf(dependency, dirname(dependant));
}

/** The files that a package and all that it depends on load when they run, each at its place under /app. */
function runtimeFiles(root: string): Record<string, string> {
  const folders = new Set([root]);
  for (const folder of folders) {
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Record<
      string,
      object | undefined
    >;
    const needed = { ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies };
    for (const dependency of Object.keys(needed)) folders.add(folderOf(dependency, folder) ?? root);
  }
  const files = [...folders].flatMap((cwd) =>
    globSync('**/*.{js,cjs,mjs,json,wasm,node,sql}', { cwd, exclude: ['node_modules'] }).map((file) => join(cwd, file)),
  );
  return Object.fromEntries(files.map((file) => [join('/app', relative(workspace, file)), file]));
}

const packageFolder = (): string => folderOf(name, import.meta.dirname) ?? name;

/** The real postgres-meta, from its makers' npm package. */
export const postgresMetaImage: ImageRecipe = {
  names: ['supabase/postgres-meta:v0.99.0'],
  // Getters, so that only those who build this image walk its thousands of files.
  get layers() {
    return [{ programs: ['node'] }, { copies: runtimeFiles(packageFolder()) }];
  },
  get command() {
    return ['node', join('/app', relative(workspace, packageFolder()), 'dist/server/server.js')];
  },
};
