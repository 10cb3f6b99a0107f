// The last release, taken from this repository's history.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { controllers, makePrivateFolder, whileLocked } from '@trimtab/local-cluster';
import { execa } from 'execa';
import { root } from '../workspace.ts';

/** Holds the release's commit, and the snapshot of its interfaces. */
export const snapshotFolder: string = join(root, 'tools', 'released');

export function releasedCommit(): string {
  return readFileSync(join(snapshotFolder, 'commit'), 'utf8').trim();
}

async function requireInHistory(commit: string): Promise<void> {
  await execa({ cwd: root })`git cat-file -e ${commit}`.catch((cause: unknown) => {
    const remedy = 'In a shallow clone, run `git fetch --unshallow`.';
    throw new Error(`The released commit ${commit} is not in this checkout's history. ${remedy}`, { cause });
  });
}

/**
 * Most packages are the same as in the working tree, so npm starts from hard links to those, and replaces the ones that
 * the release's lock file has differently. The links to workspaces are relative, and so lead to the release's libraries.
 */
async function installPackages(folder: string): Promise<void> {
  await execa`cp -al ${join(root, 'node_modules')} ${folder}`;
  // npm would believe this record of the working tree's packages, and then write to it through the link.
  rmSync(join(folder, 'node_modules', '.package-lock.json'), { force: true });
  await execa({ cwd: folder })`npm install --no-save --include=dev --ignore-scripts --prefer-offline`;
}

/** Returns a folder with the commit's files and packages, and its controllers in `dist/apps`. It is built only once. */
export async function buildRelease(commit: string): Promise<string> {
  await requireInHistory(commit);
  const cache = join(root, '.local', 'cache', 'releases');
  const folder = join(cache, commit);
  const finished = join(folder, '.built');
  return whileLocked(cache, async () => {
    if (existsSync(finished)) return folder;
    rmSync(folder, { recursive: true, force: true });
    await execa({ cwd: root, encoding: 'buffer' })`git archive ${commit}`
      .pipe`tar --extract -C ${makePrivateFolder(folder)}`;
    await installPackages(folder);
    for (const app of controllers(folder)) {
      await execa(process.execPath, [join(folder, 'tools/src/bundle.ts')], { cwd: join(folder, 'apps', app) });
    }
    writeFileSync(finished, '');
    return folder;
  });
}
