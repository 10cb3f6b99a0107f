// Usage: image-root.ts APP FOLDER
// Unpacks an app's image or that of the database's tools, the very one that the local cluster runs, for the Dockerfile to copy.
import { mkdirSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { appImage, bundleApp, chartVersion, controllers, images, unpackImage } from '@trimtab/local-cluster';

const [app = '', folder] = process.argv.slice(2);
const known = [...controllers(), 'console', 'database-tools'];
if (!known.includes(app) || folder === undefined) {
  console.error(`Usage: image-root.ts ${known.join('|')} FOLDER`);
  process.exit(2);
}
using work = mkdtempDisposableSync(join(tmpdir(), 'trimtab-image-'));
mkdirSync(folder, { recursive: true });
const recipe =
  app === 'database-tools'
    ? images.databaseToolsImage
    : appImage(app, chartVersion(), await bundleApp(app, join(work.path, 'bundle')));
await unpackImage(recipe, work.path, folder);
