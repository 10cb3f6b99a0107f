// Kills or freezes one process at a time. What is killed may still be away when the next fault comes.
import { setTimeout as sleep } from 'node:timers/promises';
import { controllers, signalApiServer, signalContainer } from '@trimtab/local-cluster';
import { node, patiently, runningContainers } from './cluster.ts';
import type { Dice, Moves } from './dice.ts';

type Send = (signal: 'KILL' | 'STOP' | 'CONT') => Promise<void>;

/** Each victim's weight, its pods, and its container if they have several. */
const containers: Record<string, [weight: number, labelSelector: string, container?: string]> = {
  ...Object.fromEntries(controllers().map((app) => [app, [1, `app.kubernetes.io/name=${app}`]])),
  Redis: [1, 'app.kubernetes.io/name=redis'],
  BIND: [2, 'app.kubernetes.io/name=bind9'],
  Postgres: [2, 'supacontrol.io/member', 'database'],
};

/** Of `sparing` controllers, none is killed or frozen for long enough to fail its probe. */
export function faultMoves(dice: Dice, { sparing }: { sparing: boolean }): Moves {
  async function freeze(send: Send, longestSeconds: number): Promise<void> {
    await send('STOP');
    await sleep(dice.between(2, longestSeconds) * 1000);
    await send('CONT');
  }

  async function aimAt(labelSelector: string, container?: string): Promise<Send> {
    const ids = await runningContainers(labelSelector, container);
    if (ids.length === 0) throw new Error(`No container runs in the pods with ${labelSelector}.`);
    const id = dice.pick(ids);
    return (signal) =>
      signalContainer(node, id, signal).catch((error: unknown) => {
        // It may have ended since it was listed, or been ended for failing its probe.
        if (!/not found|already finished|no running task/.test(String(error))) throw error;
      });
  }

  // One that was killed may not be back yet.
  const apiServer: Send = (signal) => patiently(() => signalApiServer(node, signal));
  const moves: Moves = {
    'kill the API server': [1, () => apiServer('KILL')],
    'freeze the API server': [1, () => freeze(apiServer, 25)],
  };
  for (const [victim, [weight, labelSelector, container]] of Object.entries(containers)) {
    const aim = (): Promise<Send> => patiently(() => aimAt(labelSelector, container));
    const isSpared = sparing && controllers().includes(victim);
    moves[`kill ${victim}`] = [isSpared ? 0 : weight, async () => (await aim())('KILL')];
    moves[`freeze ${victim}`] = [weight, async () => freeze(await aim(), isSpared ? 18 : 40)];
  }
  return moves;
}
