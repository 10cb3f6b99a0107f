// npm runs this before it packs the workspace, which it also does to install from Git.
import { copyFileSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root } from './environment.mjs';

// npm never packs a package-lock.json, and the installed command needs it: see trimtab.mjs.
copyFileSync(join(root, 'package-lock.json'), join(root, 'packed-lock.json'));

// For a global install from Git, npm links the package's place to a temporary clone, unpacks through that link, and
// then deletes the clone. With a folder in that place, the package stays.
const place = join(process.env.npm_config_global_prefix ?? root, 'lib', 'node_modules', 'trimtab');
if (basename(root).startsWith('git-clone') && existsSync(place) && realpathSync(place) === realpathSync(root)) {
  unlinkSync(place);
  mkdirSync(place);
}
