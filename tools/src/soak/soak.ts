// The soak itself. It runs in the network of a local cluster that has just started.
import { setTimeout as sleep } from 'node:timers/promises';
import * as local from '@trimtab/local-cluster';
import { node, patiently } from './cluster.ts';
import { Dice, type Moves } from './dice.ts';
import { dnsWorkload } from './dns.ts';
import { faultMoves } from './faults.ts';
import { MemoryWatch } from './memory.ts';
import { soakOptions } from './options.ts';
import { inventory, verifyNoOrphans } from './orphans.ts';
import { projectsWorkload } from './projects.ts';
import { secretsWorkload } from './secrets.ts';
import { signalsWorkload } from './signals.ts';
import { verifySilence } from './silence.ts';

const { minutes, seed } = soakOptions();
const makers = { projects: projectsWorkload, dns: dnsWorkload, secrets: secretsWorkload, signals: signalsWorkload };
const workloads = Object.entries(makers).map(([name, make], index) => ({ name, ...make(new Dice(seed + index + 1)) }));
const dice = new Dice(seed);
const tally = new Map<string, number>();
const memory = new MemoryWatch();

function say(text: string): void {
  console.log(`${new Date().toISOString().slice(11, 19)} ${text}`);
}

async function repeat(forMinutes: number, pauseMs: number, step: () => Promise<unknown>): Promise<void> {
  const end = performance.now() + forMinutes * 60_000;
  while (performance.now() < end) {
    await step();
    await sleep(Math.random() * 2 * pauseMs);
  }
}

/** Rare moves are told as they end, so that a failure can be traced to them. */
function play(forMinutes: number, pauseMs: number, moves: Moves, chooser: Dice): Promise<void> {
  return repeat(forMinutes, pauseMs, async () => {
    const move = await chooser.play(moves);
    tally.set(move, (tally.get(move) ?? 0) + 1);
    if (pauseMs >= 10_000) say(move);
  });
}

async function upgrade(): Promise<void> {
  const settings = local.controllers().flatMap((app) => {
    const scaling = app === 'dns-zone-controller' ? 'leader' : 'shard';
    return [`--set=${app}.replicas=2,${app}.scaling=${scaling},${app}.podLabels.soak=upgraded`];
  });
  const flags = ['--reuse-values', '--force-conflicts', ...settings];
  await patiently(() => local.helm(node, ['upgrade', 'trimtab', local.chartFolder, ...flags]));
  say('helm upgrade, to two replicas of each controller');
}

/** Controllers are killed in the first half only, so that their memory can be followed through the second. */
async function disturb(): Promise<void> {
  const faults = (share: number, sparing: boolean): Promise<void> =>
    play(minutes * share, 10_000, faultMoves(dice, { sparing }), dice);
  await faults(0.2, false);
  await upgrade();
  await faults(0.3, false);
  await patiently(() => local.waitForDeployments(node, local.chartNamespace));
  await Promise.all([faults(0.5, true), repeat(minutes * 0.5, 5000, () => memory.sample())]);
}

/** A failed check does not stop the later ones. */
async function check(name: string, verify: () => string | Promise<string>): Promise<void> {
  try {
    say(`ok   ${name}: ${await verify()}`);
  } catch (error) {
    say(`FAIL ${name}: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}

say(`Soaking for ${minutes} minutes, with seed ${seed}`);
const objectsBefore = await inventory();
await Promise.all(workloads.map((workload) => workload.setUp()));
const changes = workloads.map(({ pauseMs, moves }, index) => play(minutes, pauseMs, moves, new Dice(seed - index - 1)));
await Promise.all([disturb(), ...changes]);
for (const workload of workloads) await workload.rest?.();
console.table(Object.fromEntries([...tally].sort()));

await Promise.all(workloads.map((workload) => check(workload.name, () => patiently(() => workload.verify()))));
await check('memory', () => memory.verify());
// Kubernetes needs a moment more to clear away pods and Jobs.
await sleep(45_000);
await check('silence', verifySilence);
// What failed is left as it is, for `--keep`.
if (!process.exitCode) {
  await Promise.all(workloads.map((workload) => workload.tearDown()));
  await check('orphans', () => patiently(() => verifyNoOrphans(objectsBefore)));
}
