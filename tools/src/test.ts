// Builds the apps, then runs every test tier that this machine allows. Arguments go to Jest.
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

/** Three keep two cores busy. More only make each cluster live longer, and spend longer on its probes and polls. */
const workers = 3;

/** Dozens of servers share the cores. As batch work they preempt each other less, and spend less on switching. */
const asBatch = spawnSync('chrt', ['--batch', '0', 'true']).status === 0 ? ['chrt', '--batch', '0'] : [];

function runJest(): boolean {
  const ignored = skipped.length === 0 ? [] : ['--ignoreProjects', ...skipped.map((tier) => tier.name)];
  const args = process.argv.slice(2);
  if (!args.some((arg) => /^(--maxWorkers|--runInBand|-w|-i$)/.test(arg))) args.push(`--maxWorkers=${workers}`);
  return succeeds('env', [...asBatch, 'jest', ...args, ...ignored], {
    NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --experimental-vm-modules --disable-warning=ExperimentalWarning`,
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
