#!/usr/bin/env node
// The `trimtab` command of an installed package. Node strips no types under node_modules, and a global folder may be
// read-only, so the package is copied to the user's data folder, and runs there as a checkout does.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from './environment.mjs';
import { whileLocked } from './lock.mjs';

function digestOf(path, hash = createHash('sha256')) {
  for (const entry of readdirSync(path, { withFileTypes: true })) {
    if (entry.name === 'node_modules') continue;
    hash.update(entry.name);
    if (entry.isDirectory()) digestOf(join(path, entry.name), hash);
    else hash.update(readFileSync(join(path, entry.name)));
  }
  return hash;
}

/** What was installed and started stays, so a newer version can stop the cluster of an older one. */
function removeSource(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    // A library may have a node_modules of its own.
    if (entry.name === '.local' || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) removeSource(path);
    if (!entry.isDirectory() || readdirSync(path).length === 0) rmSync(path, { recursive: true });
  }
}

async function copyOfPackage() {
  if (!existsSync(join(root, 'packed-lock.json'))) {
    console.error('This package lacks its lock file. Pack or install it again with --ignore-scripts=false.');
    process.exit(1);
  }
  const copy = resolve(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'trimtab');
  const [stamp, digest] = [join(copy, '.copied-from'), digestOf(root).digest('hex')];
  const isCurrent = () => existsSync(stamp) && readFileSync(stamp, 'utf8') === digest;
  if (isCurrent()) return copy;
  await whileLocked(join(copy, '.local', 'install.lock'), () => {
    if (isCurrent()) return;
    rmSync(stamp, { force: true });
    removeSource(copy);
    for (const name of readdirSync(root)) {
      if (name !== 'node_modules') cpSync(join(root, name), join(copy, name), { recursive: true });
    }
    cpSync(join(root, 'packed-lock.json'), join(copy, 'package-lock.json'));
    writeFileSync(stamp, digest);
  });
  return copy;
}

const isCheckout = existsSync(join(root, 'package-lock.json'));
const workspace = isCheckout ? root : await copyOfPackage();
const args = process.argv.slice(2);

process.env.TRIMTAB_INSTALLED = 'true';
process.argv.splice(2, Infinity, 'cluster', ...(args.length > 0 ? args : ['--help']));
await import(pathToFileURL(join(workspace, 'tools/bootstrap/main.mjs')).href);
