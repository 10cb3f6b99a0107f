import { createHash } from 'node:crypto';
import { existsSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleApp, controllers, workspace } from '@trimtab/local-cluster';
import { paths } from './state.ts';

/** The folder of each controller's bundle. */
export type Bundles = Record<string, string>;

/** Changes with any file that the app's bundle may be made from. */
export function digestOfSources(app: string, cwd: string = workspace): string {
  const patterns = [`{apps/${app},libs/*}/{package.json,src/**}`, 'package-lock.json', 'tools/src/bundle.ts'];
  const hash = createHash('sha256');
  for (const path of globSync(patterns, { cwd }).sort()) {
    if (statSync(join(cwd, path)).isFile()) hash.update(`${path}\0`).update(readFileSync(join(cwd, path)));
  }
  return hash.digest('hex');
}

export async function bundleUnlessCurrent(app: string, parent: string = paths.bundles): Promise<string> {
  const folder = join(parent, app);
  // Beside the folder, since all that is in the folder goes into the image, and a new image restarts the pod.
  const [stamp, digest] = [`${folder}.sources`, digestOfSources(app)];
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return folder;
  for (const path of [stamp, folder]) rmSync(path, { recursive: true, force: true });
  const bundle = await bundleApp(app, folder);
  if (bundle === folder) writeFileSync(stamp, digest);
  return bundle;
}

/** Bundles, side by side, each controller whose source has changed since this cluster's last start. */
export async function bundleControllers(): Promise<Bundles> {
  const entries = controllers().map(async (app) => [app, await bundleUnlessCurrent(app)] as const);
  return Object.fromEntries(await Promise.all(entries));
}
