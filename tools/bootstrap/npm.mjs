// The workspace's node_modules: either what the apps need to be built and run, or everything.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, workspaceEnvironment } from './environment.mjs';
import { runInstaller } from './programs.mjs';

export const lockFile = join(root, 'package-lock.json');

/** Written last, so that an interrupted install is made again from the start. */
export const npmStamp = join(root, 'node_modules', '.installed-from');

const selections = {
  production: ['--omit=dev', '--workspace=apps', '--workspace=tools'],
  all: ['--include=dev'],
};

function stampOf(selection) {
  const digest = createHash('sha256').update(readFileSync(lockFile)).digest('hex');
  return selection === 'all' ? digest : `${digest} ${selection}`;
}

const readStamp = () => (existsSync(npmStamp) ? readFileSync(npmStamp, 'utf8') : '');

export function hasNpmPackages(selection) {
  return [stampOf(selection), stampOf('all')].includes(readStamp());
}

function runNpm(args, { cwd, env = process.env }, progress) {
  let count = 0;
  const flags = [
    ...['--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=http'],
    // The packages are for Node 24, and this npm may run on the user's older Node.
    '--engine-strict=false',
    // By default, npm takes over a minute to find that there is no network.
    ...['--fetch-retry-mintimeout=2000', '--fetch-retry-maxtimeout=5000'],
  ];
  const statusOf = (line) => (/^npm http .*\.tgz /.test(line) ? `${++count} fetched, unpacking` : undefined);
  progress.status('looking up packages');
  return runInstaller(
    'npm',
    [...args, ...flags],
    { name: 'npm', source: 'its registry', statusOf, cwd, env },
    progress,
  );
}

/** npm takes versions and checksums from the workspace's lock file, and drops the entries that these do not need. */
export async function installLockedPackages(versions, locked, cwd, progress) {
  const isFromRegistry = ([path, { link }]) => path.startsWith('node_modules/') && !link;
  const packages = Object.fromEntries(Object.entries(locked).filter(isFromRegistry));
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ dependencies: versions }));
  writeFileSync(join(cwd, 'package-lock.json'), JSON.stringify({ lockfileVersion: 3, packages }));
  await runNpm(['install'], { cwd }, progress);
}

export function planNpmPackages(selection) {
  if (hasNpmPackages(selection)) return {};
  // `npm ci` first empties node_modules, from under any command that is running. `npm install` only adds.
  const verb = hasNpmPackages('production') ? ['install', '--no-save'] : ['ci'];
  // npm silently leaves out native bindings whose `engines` exclude its Node, and some exclude every Node that cannot
  // require() an ES module. Any other Node will do, so that npm need not wait for the toolchain's.
  const afterToolchain = !process.features.require_module;
  async function install(progress) {
    rmSync(npmStamp, { force: true });
    const env = afterToolchain ? workspaceEnvironment() : process.env;
    await runNpm([...verb, ...selections[selection]], { cwd: root, env }, progress);
    writeFileSync(npmStamp, stampOf(selection));
  }
  return { title: 'Install the npm packages', install, afterToolchain };
}
