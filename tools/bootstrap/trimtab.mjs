#!/usr/bin/env node
// The `trimtab` command of an installed package. Node strips no types under node_modules, and a global folder may be
// read-only, so the package is copied to the user's data folder, and runs there as a checkout does.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from './environment.mjs';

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
function copyOfPackage() {
  if (!existsSync(join(root, 'packed-lock.json'))) {
    console.error('This package lacks its lock file. Pack or install it again with --ignore-scripts=false.');
    process.exit(1);
  }
  const copy = resolve(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'trimtab');
  const [stamp, digest] = [join(copy, '.copied-from'), digestOf(root).digest('hex')];
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return copy;
  mkdirSync(copy, { recursive: true });
  for (const name of readdirSync(copy)) {
    if (name !== '.local' && name !== 'node_modules') rmSync(join(copy, name), { recursive: true });
  }
  for (const name of readdirSync(root)) {
    if (name !== 'node_modules') cpSync(join(root, name), join(copy, name), { recursive: true });
  }
  cpSync(join(root, 'packed-lock.json'), join(copy, 'package-lock.json'));
  writeFileSync(stamp, digest);
  return copy;
}

const firstHelp = `Usage: trimtab up | down | status | verify | exec | check | import

\`trimtab up\` starts a local cluster with Trimtab and a demo. The first command that you run installs the toolchain,
which takes some minutes. After that, \`trimtab --help\` says more.`;

const isCheckout = existsSync(join(root, 'package-lock.json'));
const workspace = isCheckout ? root : copyOfPackage();
const [command = '--help', ...args] = process.argv.slice(2);

if (['--version', '-V'].includes(command)) {
  console.log(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version);
} else if (['--help', '-h', 'help'].includes(command) && !existsSync(join(workspace, 'node_modules'))) {
  console.log(firstHelp);
} else {
  const script = new Map(Object.entries({ up: 'start', down: 'stop' })).get(command);
  process.env.TRIMTAB_INSTALLED = 'true';
  process.argv.splice(2, Infinity, ...(script ? [script] : ['cluster', command]), ...args);
  await import(pathToFileURL(join(workspace, 'tools/bootstrap/main.mjs')).href);
}
