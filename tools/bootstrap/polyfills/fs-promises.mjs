// What a command's bundle gets for node:fs/promises, since Node 20 lacks mkdtempDisposable.
import { mkdtemp, rm } from 'node:fs/promises';

export * from 'node:fs/promises';

export async function mkdtempDisposable(prefix) {
  const path = await mkdtemp(prefix);
  const remove = () => rm(path, { recursive: true, force: true });
  return { path, remove, [Symbol.asyncDispose]: remove };
}
