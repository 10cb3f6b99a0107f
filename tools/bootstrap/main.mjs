// The entry of every npm script. It runs on Node 20 with no packages, installs what is missing,
// and hands over to the toolchain's Node 24.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { join, resolve } from 'node:path';
import { debianPackages, installDebianPackages } from './debian.mjs';
import { root, toolchainNode, workspaceEnvironment } from './environment.mjs';
import { installNpmPackages, installToolchain } from './install.mjs';
import { announce, SetupError } from './programs.mjs';

const cli = 'apps/cli/src/main.ts';
const commands = {
  start: { script: cli, args: ['up'], packages: debianPackages.forCluster, runsWhereTyped: true },
  stop: { script: cli, args: ['down'], runsWhereTyped: true },
  cluster: { script: cli, runsWhereTyped: true },
  test: { script: 'tools/src/test.ts', packages: debianPackages.forTests },
  bench: { script: 'tools/src/bench.ts', packages: debianPackages.forCluster },
  soak: { script: 'tools/src/soak/main.ts', packages: debianPackages.forCluster },
  build: { script: 'tools/src/build.ts' },
  check: { script: 'tools/src/check.ts' },
  generate: { script: 'tools/src/generate.ts' },
  tool: { script: 'tools/src/tool.ts' },
};

// npm moves to the root first, where the user's relative paths would mean something else.
const typedIn = (!process.env.TRIMTAB_INSTALLED && process.env.INIT_CWD) || process.cwd();

function handOver({ script, args = [], runsWhereTyped }, userArgs) {
  const child = spawn(toolchainNode, [join(root, script), ...args, ...userArgs], {
    stdio: 'inherit',
    cwd: runsWhereTyped ? typedIn : undefined,
    env: workspaceEnvironment(),
  });
  // Stay until the command has cleaned up after itself.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

function main([name, ...userArgs]) {
  if (!Object.hasOwn(commands, name)) throw new SetupError(`Expected one of: ${Object.keys(commands).join(', ')}.`);
  // Stopping makes do with what is installed, since an update would remove it from under the running cluster.
  if (name !== 'stop' || ![toolchainNode, join(root, 'node_modules', '.installed-from')].every(existsSync)) {
    const state = resolve(typedIn, process.env.TRIMTAB_STATE_DIR || join(root, '.local'));
    if (name === 'stop' && !existsSync(join(state, 'cluster'))) {
      announce('Nothing is running.');
      return;
    }
    installToolchain();
    installNpmPackages();
  }
  const isForOwnCluster = userArgs.some((arg) => arg.startsWith('--context'));
  if (commands[name].packages && !isForOwnCluster) installDebianPackages(commands[name].packages);
  handOver(commands[name], userArgs);
}

try {
  main(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  announce(error.message);
  process.exitCode = 1;
}
