// npm never packs a package-lock.json, and the installed command needs it: see trimtab.mjs.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './environment.mjs';

copyFileSync(join(root, 'package-lock.json'), join(root, 'packed-lock.json'));
