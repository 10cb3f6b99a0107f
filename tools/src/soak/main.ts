// `npm run soak`: runs every crash trial, of which `npm test` takes a sample. Then it starts a local cluster of its own,
// runs the soak in that cluster's network, and stops it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { nodeLacks } from '@trimtab/local-cluster';
import { execa } from 'execa';
import { root, succeeds } from '../workspace.ts';
import { soakOptions } from './options.ts';

const { minutes, seed, keep } = soakOptions();
const lacks = nodeLacks();
if (lacks !== undefined) {
  console.error(`The soak needs ${lacks}.`);
  process.exit(2);
}

const crashTrials = ['--full', '/faults[.]', '--testNamePattern=a crash after each write'];
if (!succeeds('node', ['tools/src/test.ts', ...crashTrials])) process.exit(1);

const state = (process.env.TRIMTAB_STATE_DIR = mkdtempSync(join(tmpdir(), 'trimtab-soak-')));
console.error(`The soak's cluster has TRIMTAB_STATE_DIR=${state}`);
const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort());

async function trimtab(args: string[], cancelSignal?: AbortSignal): Promise<boolean> {
  const options = { cwd: root, stdio: 'inherit', reject: false, ...(cancelSignal && { cancelSignal }) } as const;
  return !(await execa('node', ['apps/cli/src/main.ts', ...args], options)).failed;
}

const soak = ['exec', 'node', join(import.meta.dirname, 'soak.ts'), `--minutes=${minutes}`, `--seed=${seed}`];
const passed = (await trimtab(['up'], interruption.signal)) && (await trimtab(soak, interruption.signal));
if (keep && !passed) console.error(`The cluster is still running. To stop it: TRIMTAB_STATE_DIR=${state} npm stop`);
else if (await trimtab(['down'])) rmSync(state, { recursive: true });
process.exitCode = passed ? 0 : 1;
