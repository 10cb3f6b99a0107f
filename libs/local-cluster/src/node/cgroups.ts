import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { ownFile } from '../programs.ts';

const root = '/sys/fs/cgroup';

/**
 * Where a node's cgroups go, given the text of /proc/self/cgroup. In version 1 they go under the caller's, whose limits
 * then hold. In version 2 a cgroup with processes cannot hand controllers down, so the node's goes under the root.
 */
function parentCgroups(membership: string): string[] {
  const hierarchies = [...membership.matchAll(/^\d+:(?:name=)?([^:]*):(.*)$/gm)];
  if (hierarchies.every(([, controllers]) => controllers === '')) return [root];
  return hierarchies.map(([, controllers = '', path = '']) =>
    join(root, controllers === '' ? 'unified' : controllers, path),
  );
}

/** Makes cgroups that no other node shares. They are listed in the state folder first, so a crash loses none. */
export function createCgroups(folder: string): void {
  const name = `trimtab-${randomBytes(6).toString('hex')}`;
  const cgroups = parentCgroups(readFileSync('/proc/self/cgroup', 'utf8'))
    .filter((parent) => existsSync(parent))
    .map((parent) => join(parent, name));
  writeFileSync(join(folder, 'cgroups'), cgroups.map((cgroup) => `${cgroup}\n`).join(''));
  for (const cgroup of cgroups) {
    mkdirSync(cgroup);
    // A new version 1 cpuset has no processors and no memory, and takes no process until it does.
    if (!existsSync(join(cgroup, 'cpuset.effective_cpus'))) continue;
    for (const file of ['cpuset.cpus', 'cpuset.mems']) {
      writeFileSync(join(cgroup, file), readFileSync(join(dirname(cgroup), file)));
    }
  }
}

/** Waits for a killed node's processes to go, and removes the cgroups that it left. */
export async function removeCgroups(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  await execa`flock --verbose --timeout=120 ${folder} sh ${ownFile('node/remove-cgroups.sh')} ${folder}`;
}
