import { globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { changeCache } from '../blob-store.ts';
import { cachedFolder, unpackPackages } from '../debian-packages.ts';

/** Debian 12 has BIND 9.18, and Debian 13 has 9.20. */
const request = { suite: 'trixie', packages: ['bind9'], withDependencies: true };

/** The command that runs `named` of BIND 9.20, on the C library that it came with. */
export async function newerNamed(cache: string): Promise<string[]> {
  const root = await changeCache(cache, () =>
    cachedFolder(cache, `bind-${request.suite}`, (work) => unpackPackages(request, work)),
  );
  const [loader = ''] = globSync(join(root, 'usr/lib/*-linux-gnu/ld-linux*'));
  return [loader, '--library-path', dirname(loader), join(root, 'usr/sbin/named')];
}
