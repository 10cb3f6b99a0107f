import { existsSync } from 'node:fs';
import { removeCgroups } from '@trimtab/local-cluster';
import { stopConsole } from './console-process.ts';
import { stopKeeper } from './keeper.ts';
import { exclusively, paths, refuseStrangersFiles, removeState } from './state.ts';

export async function down(): Promise<void> {
  const stop = async (): Promise<boolean> => {
    if (!existsSync(paths.cluster)) return false;
    await Promise.all([stopConsole(), stopKeeper()]);
    refuseStrangersFiles();
    await removeCgroups(paths.node);
    removeState();
    return true;
  };
  const found = process.platform === 'linux' && (await exclusively(stop));
  console.log(found ? 'The local cluster is stopped, and its data is removed.' : 'Nothing is running.');
}
