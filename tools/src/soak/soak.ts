// The soak itself. It runs in the network of a local cluster that has just started.
import { setTimeout as sleep } from 'node:timers/promises';
import * as local from '@trimtab/local-cluster';
import { node, patiently } from './cluster.ts';
import { Dice, type Deck } from './dice.ts';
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
const allFaults = faultMoves(dice, { sparing: false });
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
function play(forMinutes: number, pauseMs: number, deck: Deck): Promise<void> {
  return repeat(forMinutes, pauseMs, async () => {
    const [name, move] = deck.next().value;
    await move();
    tally.set(name, (tally.get(name) ?? 0) + 1);
    if (pauseMs >= 10_000) say(name);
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
  const [harsh, sparing] = [dice.deal(allFaults), dice.deal(faultMoves(dice, { sparing: true }))];
  await play(minutes * 0.2, 10_000, harsh);
  await upgrade();
  await play(minutes * 0.3, 10_000, harsh);
  await patiently(() => local.waitForDeployments(node, local.chartNamespace));
  await Promise.all([play(minutes * 0.5, 10_000, sparing), repeat(minutes * 0.5, 15_000, () => memory.sample())]);
}

function verifyEveryMoveMade(): string {
  const names = [allFaults, ...workloads.map(({ moves }) => moves)].flatMap((moves) => Object.keys(moves));
  const missed = names.filter((name) => !tally.has(name));
  if (missed.length > 0) throw new Error(`The soak was too short to ${missed.join(', ')}.`);
  return `each of ${names.length} kinds of change and fault was made`;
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
const changes = workloads.map(({ pauseMs, moves }, index) =>
  play(minutes, pauseMs, new Dice(seed - index - 1).deal(moves)),
);
await Promise.all([disturb(), ...changes]);
for (const workload of workloads) await workload.rest?.();
console.table(Object.fromEntries([...tally].sort()));

await Promise.all(workloads.map((workload) => check(workload.name, () => patiently(() => workload.verify()))));
// Kubernetes needs a moment more to clear away pods and Jobs.
await sleep(45_000);
await check('silence', verifySilence);
// What failed is left as it is, for `--keep`.
if (!process.exitCode) {
  await check('orphans', async () => {
    await Promise.all(workloads.map((workload) => workload.tearDown()));
    return patiently(() => verifyNoOrphans(objectsBefore));
  });
}
await check('memory', () => memory.verify());
await check('moves', verifyEveryMoveMade);
