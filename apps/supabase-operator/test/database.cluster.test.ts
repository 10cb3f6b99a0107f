// These tests mostly wait for pods, so they share one node and all run at once. Each pauses its projects when it is done.
import { sample } from '@trimtab/testbed';
import './database/healing.ts';
import './database/recovery.ts';

/** Without `--full`, the seed picks one of each pair. Both of a pair load a dump into a new volume, or both run replicas. */
const pairs = [
  [() => import('./database/backups.ts'), () => import('./database/buckets.ts')],
  [() => import('./database/major-upgrade.ts'), () => import('./database/storage-files.ts')],
  [() => import('./database/replicas.ts'), () => import('./database/openshift.ts')],
];
for (const [index, pair] of pairs.entries()) for (const load of sample(`pair ${index}`, pair)) await load();
