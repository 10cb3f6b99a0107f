import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { announce } from './programs.mjs';

/**
 * Runs `work` while no other command holds this lock file. The lock belongs to the open file, so it lasts after
 * `flock` has ended, until the file is closed or this process dies. A system without `flock` gets no lock.
 */
export async function whileLocked(path, work) {
  mkdirSync(dirname(path), { recursive: true });
  const lock = openSync(path, 'w');
  try {
    const options = { stdio: [lock, 'ignore', 2] };
    if (spawnSync('flock', ['--nonblock', '0'], options).status === 1) {
      announce('Waiting for another command that is installing');
      await once(spawn('flock', ['0'], options), 'exit');
    }
    return await work();
  } finally {
    closeSync(lock);
  }
}
