// Usage: renew.ts COMMIT
// Makes a commit the release that `npm run check` and the upgrade test hold the working tree against.
import { cpSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { root } from '../workspace.ts';
import { buildRelease, snapshotFolder } from './release.ts';
import type * as Snapshot from './snapshot.ts';

const [revision] = process.argv.slice(2);
if (revision === undefined) {
  console.error('Usage: renew.ts COMMIT');
  process.exit(2);
}
const { stdout: commit } = await execa({
  cwd: root,
})`git rev-parse --verify --end-of-options ${`${revision}^{commit}`}`;

// These files describe the checkout that they are in, so a copy of them describes the release, with its own packages.
const copy = join(await buildRelease(commit), relative(root, import.meta.dirname));
cpSync(import.meta.dirname, copy, { recursive: true });
const { writeSnapshot } = (await import(join(copy, 'snapshot.ts'))) as typeof Snapshot;
await writeSnapshot(snapshotFolder);
writeFileSync(join(snapshotFolder, 'commit'), `${commit}\n`);
