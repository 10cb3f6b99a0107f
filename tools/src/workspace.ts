import { spawnSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { join } from 'node:path';

export const root: string = join(import.meta.dirname, '..', '..');

/** Runs a program at the workspace's root, with its output shown, and says whether it succeeded. */
export function succeeds(program: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): boolean {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', env: { ...process.env, ...env } });
  if (error) throw error;
  return status === 0;
}

export function findFiles(pattern: string): string[] {
  return globSync(pattern, { cwd: root }).sort();
}

export function buildApps(): boolean {
  return succeeds('nx', ['run-many', '--target=build', '--output-style=static']);
}
