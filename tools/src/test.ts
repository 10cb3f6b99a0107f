// Builds the apps, then runs every test tier that this machine allows. Arguments but `--full` go to Jest.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buildApps, root, succeeds } from './workspace.ts';

interface Tier {
  name: string;
  /** What this machine lacks to run the tier. */
  lacks?: string | undefined;
}

function lackOf(program: string): string | undefined {
  return spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0 ? undefined : `the program ${program}`;
}

const isLinuxRoot = process.platform === 'linux' && process.getuid?.() === 0;
const tiers: Tier[] = [
  { name: 'unit' },
  { name: 'servers' },
  { name: 'bind', lacks: lackOf('named') },
  { name: 'cluster', lacks: isLinuxRoot ? lackOf('containerd') : 'root on Linux' },
];
const skipped = tiers.filter((tier) => tier.lacks !== undefined);

function reportSkipped(): void {
  for (const { name, lacks = '' } of skipped) console.error(`The ${name} tests cannot run: they need ${lacks}.`);
}

/** Tests spend about half of their time waiting for a server. tools/jest/runner.mjs takes fewer for the cluster tier. */
const workers = 4;

/** Each change to the code tries other crashes than the last, and the same ones each time that it is tested. */
function crashSeed(): string {
  const commit = spawnSync('git', ['log', '-1', '--format=%h', '--abbrev=7', '--', ':!*.md'], {
    cwd: root,
    encoding: 'utf8',
  });
  return process.env.TRIMTAB_TEST_SEED ?? (commit.status === 0 ? commit.stdout.trim() : 'none');
}

/** Dozens of servers share the cores. As batch work they preempt each other less, and spend less on switching. */
const asBatch = spawnSync('chrt', ['--batch', '0', 'true']).status === 0 ? ['chrt', '--batch', '0'] : [];

function runJest(): boolean {
  const ignored = skipped.length === 0 ? [] : ['--ignoreProjects', ...skipped.map((tier) => tier.name)];
  const args = process.argv.slice(2).filter((arg) => arg !== '--full');
  const [isFull, seed] = [process.argv.includes('--full'), crashSeed()];
  if (!isFull) console.error(`Crash trials are a sample, with TRIMTAB_TEST_SEED=${seed}. Add --full to run them all.`);
  if (!args.some((arg) => /^(--maxWorkers|--runInBand|-w|-i$)/.test(arg))) args.push(`--maxWorkers=${workers}`);
  return succeeds('env', [...asBatch, 'jest', ...args, ...ignored], {
    NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --experimental-vm-modules --disable-warning=ExperimentalWarning`,
    TRIMTAB_TEST_FULL: isFull ? '1' : '',
    TRIMTAB_TEST_SEED: seed,
    TRIMTAB_BUILT_APPS: join(root, 'dist', 'apps'),
    // Tests start the command and the apps hundreds of times, and this halves each start.
    NODE_COMPILE_CACHE: join(root, '.local', 'cache', 'node'),
    // The servers are Go programs that live for a minute: collecting less often saves much of their CPU time.
    GOGC: '300',
    // They outnumber the cores, so a second thread would only spin while it looks for work.
    GOMAXPROCS: process.env.GOMAXPROCS ?? '1',
  });
}

const mayRun = skipped.length === 0 || !process.env.CI;
process.exitCode = mayRun && buildApps() && runJest() ? 0 : 1;
reportSkipped();
