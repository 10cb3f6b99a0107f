// `npm run soak`: starts a local cluster of its own, runs the soak in that cluster's network, and stops it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { nodeLacks } from '@trimtab/local-cluster';
import { succeeds } from '../workspace.ts';
import { soakOptions } from './options.ts';

const { minutes, seed, keep } = soakOptions();
const lacks = nodeLacks();
if (lacks !== undefined) {
  console.error(`The soak needs ${lacks}.`);
  process.exit(2);
}

const state = (process.env.TRIMTAB_STATE_DIR = mkdtempSync(join(tmpdir(), 'trimtab-soak-')));
const trimtab = (...args: string[]): boolean => succeeds('node', ['apps/cli/src/main.ts', ...args]);
// Ctrl-C ends the command that is running, and this process stays to clean up.
process.on('SIGINT', () => undefined);

const passed =
  trimtab('up') &&
  trimtab('exec', 'node', join(import.meta.dirname, 'soak.ts'), `--minutes=${minutes}`, `--seed=${seed}`);
if (keep && !passed) console.error(`The cluster is still running. To stop it: TRIMTAB_STATE_DIR=${state} npm stop`);
else if (trimtab('down')) rmSync(state, { recursive: true });
process.exitCode = passed ? 0 : 1;
