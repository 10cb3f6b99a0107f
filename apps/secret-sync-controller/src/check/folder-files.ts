import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Files } from '@trimtab/flux-sources';

const passedOver = new Set(['.git', 'node_modules']);

/** A checkout's files, as its archive would hold them. Each is read when it is asked for. */
export function folderFiles(root: string): Files {
  const paths = new Set<string>();
  const links: string[] = [];
  const walk = (folder: string): void => {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = posix.join(folder, entry.name);
      if (entry.isFile()) paths.add(path);
      else if (entry.isSymbolicLink()) links.push(path);
      else if (entry.isDirectory() && !passedOver.has(entry.name)) walk(path);
    }
  };
  walk('');
  return { paths: [...paths], links, read: (path) => (paths.has(path) ? readFileSync(join(root, path)) : undefined) };
}
