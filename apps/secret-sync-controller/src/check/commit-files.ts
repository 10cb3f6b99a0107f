import type { Files } from '@trimtab/flux-sources';
import { execaSync } from 'execa';

/** A folder's files as a commit has them. */
export function commitFiles(folder: string, revision: string): Files {
  const listing = execaSync('git', ['ls-tree', '-r', '-z', '--end-of-options', revision], {
    cwd: folder,
    reject: false,
  });
  if (listing.failed)
    throw new Error(`--diff needs the commit ${revision} in a Git checkout: ${listing.stderr || listing.shortMessage}`);
  const blobs = new Map<string, string>();
  const links: string[] = [];
  for (const [, mode, id = '', path = ''] of listing.stdout.matchAll(/(\d+) blob (\w+)\t([^\0]+)/g)) {
    if (mode === '120000') links.push(path);
    else blobs.set(path, id);
  }
  const options = { cwd: folder, encoding: 'buffer', stripFinalNewline: false } as const;
  return {
    paths: [...blobs.keys()],
    links,
    read(path) {
      const id = blobs.get(path);
      return id === undefined ? undefined : Buffer.from(execaSync('git', ['cat-file', 'blob', id], options).stdout);
    },
  };
}
