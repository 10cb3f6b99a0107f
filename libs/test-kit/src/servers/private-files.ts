import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

export function makePrivateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Only the owner can read the file, and nobody sees it half written, even after a crash. */
export function writePrivateFile(path: string, content: string | Uint8Array): string {
  const draft = `${path}.${process.pid}.draft`;
  writeFileSync(draft, content, { mode: 0o600 });
  renameSync(draft, path);
  return path;
}

export function randomToken(): string {
  return randomBytes(16).toString('hex');
}

/** The file's content, made on first use. */
export function readOrCreate(path: string, create: () => string): string {
  if (!existsSync(path)) writePrivateFile(path, create());
  return readFileSync(path, 'utf8');
}
