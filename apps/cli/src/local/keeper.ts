// The keeper is the background process that the local cluster lives in. Every server ends when it does.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { workspace } from '@trimtab/local-cluster';
import { BackgroundProcess, readIfPresent } from './background.ts';
import { createState, paths, type Running } from './state.ts';

const keeper = new BackgroundProcess('keeper', '/keeper-main.ts');

/** Unset while the cluster is down or still starting. */
export function running(): Running | undefined {
  const text = keeper.pid === undefined ? undefined : readIfPresent(paths.running);
  return text === undefined ? undefined : (JSON.parse(text) as Running);
}

/** Starts the keeper unless it runs, and waits until its servers are up. */
export function startKeeper(): Promise<Running> {
  if (keeper.pid === undefined) {
    createState();
    rmSync(paths.running, { force: true });
    const script = join(workspace, 'apps/cli/src/local/keeper-main.ts');
    keeper.start({ program: process.execPath, args: ['--conditions=@trimtab/source', script], env: {} });
  }
  return keeper.until(running, 'The cluster did not start.');
}

export function stopKeeper(): Promise<void> {
  return keeper.stop();
}
