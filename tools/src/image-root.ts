// Usage: image-root.ts APP FOLDER
// Unpacks an app's image, the very one that the local cluster runs, for the Dockerfile to copy.
import { mkdirSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { appImage, bundleApp, chartVersion, controllers, unpackImage } from '@trimtab/local-cluster';

const [app = '', folder] = process.argv.slice(2);
if (!controllers().includes(app) || folder === undefined) {
  console.error(`Usage: image-root.ts ${controllers().join('|')} FOLDER`);
  process.exit(2);
}
using work = mkdtempDisposableSync(join(tmpdir(), 'trimtab-image-'));
mkdirSync(folder, { recursive: true });
await unpackImage(appImage(app, chartVersion(), await bundleApp(app, join(work.path, 'bundle'))), work.path, folder);
