// What a command's bundle gets for node:fs, since Node 20 lacks mkdtempDisposableSync.
import { mkdtempSync, rmSync } from 'node:fs';

export * from 'node:fs';

export function mkdtempDisposableSync(prefix) {
  const path = mkdtempSync(prefix);
  const remove = () => rmSync(path, { recursive: true, force: true });
  return { path, remove, [Symbol.dispose]: remove };
}
