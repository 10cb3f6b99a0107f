import { hash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf } from '@trimtab/reconcile-kit';
import { PolicyRejected } from './errors.ts';

export interface PolicySource {
  files: { name: string; bytes: Buffer }[];
  /** SHA-256 of the files, joined in the order of their names. */
  hash: string;
}

const mostBytes = 2 ** 20;

/** A ConfigMap's mount holds each file again under `..data`, and editors leave dot files too. */
const isPolicyFile = (name: string): boolean =>
  name.endsWith('.rego') && !name.startsWith('.') && !name.endsWith('_test.rego');

async function filesAt(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  return (await readdir(path))
    .filter(isPolicyFile)
    .sort()
    .map((name) => join(path, name));
}

/** Reads one file, or the policy files of a folder. */
export async function readSource(path: string): Promise<PolicySource> {
  try {
    const paths = await filesAt(path);
    const sizes = await Promise.all(paths.map(async (file) => (await stat(file)).size));
    if (sizes.reduce((sum, size) => sum + size, 0) > mostBytes)
      throw new Error(`a policy has at most ${mostBytes} bytes`);
    const files = await Promise.all(paths.map(async (file) => ({ name: basename(file), bytes: await readFile(file) })));
    return { files, hash: hash('sha256', Buffer.concat(files.map(({ bytes }) => bytes))) };
  } catch (error) {
    throw new PolicyRejected('unreadable', messageOf(error));
  }
}
