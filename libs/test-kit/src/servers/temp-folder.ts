import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export interface TempFolder {
  path: string;
  /** Writes files, given by relative path, and makes the folders they need. */
  write: (files: Record<string, string | Uint8Array>) => void;
  remove: () => void;
}

export function tempFolder(label = 'test'): TempFolder {
  const path = mkdtempSync(join(tmpdir(), `trimtab-${label}-`));
  return {
    path,
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(path, name)), { recursive: true });
        writeFileSync(join(path, name), content);
      }
    },
    remove: () => rmSync(path, { recursive: true, force: true, maxRetries: 3 }),
  };
}

/** Starts a server in a folder of its own, which `stop()` removes. */
export async function inTempFolder<T extends { stop: () => Promise<void> }>(
  label: string,
  start: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = tempFolder(label);
  try {
    const server = await start(folder.path);
    return { ...server, stop: () => server.stop().finally(folder.remove) };
  } catch (error) {
    folder.remove();
    throw error;
  }
}
