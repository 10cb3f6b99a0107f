// What each command runs, and what it needs installed: `toolchain` names packages of environment.yml, `npm` is a
// selection of npm.mjs, `debian` a list of debian.mjs, `bundle` a program for command-bundle.mjs to build, and `kit`
// asks for compile-kit.mjs.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { bundleArguments } from './command-bundle.mjs';
import { debianPackages } from './debian.mjs';
import { localFolder, root, toolchainNode } from './environment.mjs';
import { hasNpmPackages, npmStamp } from './npm.mjs';
import { findProgram, SetupError } from './programs.mjs';
import { pins } from './toolchain.mjs';

/** The build compiles signal-controller's default policy. */
const forBuild = ['nodejs', 'opa'];
const clients = ['nodejs', 'kubernetes-client', 'kubernetes-helm'];
const forProcesses = [
  ...forBuild,
  ...clients,
  ...['kubernetes-server', 'etcd', 'redis-server', 'vault', 'kustomize', 'go-sops', 'age'],
];
const forNode = [
  ...forProcesses,
  ...['kubernetes-node', 'coredns', 'traefik', 'prometheus', 'postgresql', 'pgvector', 'nginx', 'rclone', 'restic'],
];

/** `exec` offers every program of the toolchain. These are the ones that a cluster may run without. */
const packagesOfProgram = new Map(
  Object.entries({
    actionlint: ['actionlint'],
    deno: ['deno'],
    moto_server: ['moto', 'flask', 'flask-cors'],
    nginx: ['nginx'],
    psql: ['postgresql'],
    rclone: ['rclone'],
    restic: ['restic'],
    weed: ['seaweedfs'],
  }),
);

const cli = { name: 'cli', main: 'apps/cli/src/main.ts' };

const zoneCommand = () => ({
  bundle: { name: 'import-zone', main: 'apps/dns-zone-controller/src/import/import-main.ts' },
});

/** These need no cluster. They run on the user's own Node, so that they suit a Git hook. */
const fileCommands = {
  'check secrets': (args) => ({
    bundle: { name: 'check-secrets', main: 'apps/secret-sync-controller/src/check/check-main.ts' },
    toolchain: args.some((arg) => arg.startsWith('--kustomize-path')) && !findProgram('kustomize') ? ['kustomize'] : [],
  }),
  'check policy': (args) => ({
    bundle: {
      name: 'check-policy',
      main: 'apps/signal-controller/src/policy/check-main.ts',
      workers: ['apps/signal-controller/src/policy/evaluator.worker.ts'],
    },
    toolchain: asksForHelp(args) ? [] : ['opa'],
  }),
  'import zone': zoneCommand,
  'diff zone': zoneCommand,
  // It asks for `compile-kit` by itself, once it has found no fault with its arguments.
  'new operator': () => ({ bundle: { name: 'new-operator', main: 'apps/cli/src/new/new-main.ts' } }),
};

// npm moves to the root first, where the user's relative paths would mean something else.
const typedIn = (!process.env.TRIMTAB_INSTALLED && process.env.INIT_CWD) || process.cwd();

const hasLocalCluster = () => existsSync(resolve(typedIn, process.env.TRIMTAB_STATE_DIR || localFolder, 'cluster'));
const namesContext = (args) => args.some((arg) => arg.startsWith('--context'));
const asksForHelp = (args) => args.includes('--help') || args.includes('-h');

const fromSource = (script, args, needs) => ({ needs, node: toolchainNode, args: [join(root, script), ...args] });

/** Only starting the local cluster needs the workspace's npm packages. Where they are absent, a bundle does the rest. */
function cliWith(toolchain, args) {
  if (hasNpmPackages('production')) return fromSource(cli.main, args, { toolchain });
  return { needs: { toolchain, bundle: cli }, node: toolchainNode, args: [...bundleArguments(cli), ...args] };
}

function up(args) {
  const isLocal = args.length === 0 && process.platform === 'linux';
  if (!isLocal) return cliWith(namesContext(args) ? clients : ['nodejs'], ['up', ...args]);
  const needs =
    process.getuid() === 0 ? { toolchain: forNode, debian: debianPackages.forCluster } : { toolchain: forProcesses };
  return fromSource(cli.main, ['up'], { ...needs, npm: 'production' });
}

function down(args) {
  if (args.length === 0 && !hasLocalCluster()) return { message: 'Nothing is running.' };
  // Stopping makes do with what is installed, however old, so that it works without a network.
  if ([toolchainNode, npmStamp].every(existsSync)) return fromSource(cli.main, ['down', ...args], {});
  return cliWith(['nodejs'], ['down', ...args]);
}

/** `status`, `verify`, `exec`, `project` and `console`. */
function onCluster(verb, args) {
  // What follows the program's name is that program's.
  const own = verb === 'exec' ? args.slice(0, 1) : args;
  if (asksForHelp(own) || (verb === 'project' && args.length === 0)) return cliWith(['nodejs'], [verb, ...args]);
  if (!namesContext(own) && !hasLocalCluster()) {
    const start = process.env.TRIMTAB_INSTALLED ? 'trimtab up' : 'npm start';
    throw new SetupError(`The local cluster is not running. \`${start}\` starts it.`);
  }
  // The console's page is built from the workspace's packages.
  if (verb === 'console')
    return fromSource(cli.main, [verb, ...args], { toolchain: ['nodejs', 'kubernetes-client'], npm: 'production' });
  const runsProgram = verb === 'exec' || (verb === 'project' && args[0] === 'psql');
  const programs = (runsProgram && packagesOfProgram.get(args[0])) || [];
  return cliWith(['nodejs', 'kubernetes-client', ...programs], [verb, ...args]);
}

const shortHelp = `Usage: trimtab COMMAND

  up [--context NAME]   start a local cluster with Trimtab and a demo, or deploy to a cluster of your own
  down                  stop the local cluster, and remove its data
  exec COMMAND...       run a command in the local cluster's network
  status                show every Trimtab resource, and why any is not ready
  verify INSTANCE       use a Supabase project as an app would
  console               serve the web console, and print its link
  project COMMAND       create, list, reach, back up, restore and delete projects
  check secrets DIR     list the secrets that a checkout gives
  check policy POLICY   compile a Rego policy, and try it on a signal
  import zone FILE      print the manifests for a zone file
  diff zone FILE        compare a zone with what a server answers
  new operator NAME     write a project for an operator of your own
  completion SHELL      print the script that makes a shell complete these commands

Start with \`trimtab up\`. Each command installs what it needs when you first run it, and has a --help of its own.`;

/** Help, or a mistake: neither is worth an install. */
function help(args) {
  if (existsSync(toolchainNode) && hasNpmPackages('production')) return fromSource(cli.main, args, {});
  if (args[0] === 'help' || asksForHelp(args)) return { output: shortHelp };
  throw new SetupError(shortHelp);
}

function trimtab(words) {
  const [verb, ...args] = words;
  const fileCommand = fileCommands[`${verb} ${args[0]}`];
  if (fileCommand) {
    const needs = fileCommand(args);
    return { needs, node: process.execPath, args: [...bundleArguments(needs.bundle), verb, ...args.slice(1)] };
  }
  if (verb === 'up') return up(args);
  if (verb === 'down') return down(args);
  if (['status', 'verify', 'exec', 'project', 'console'].includes(verb)) return onCluster(verb, args);
  if (verb === 'completion' || verb === 'complete') return cliWith(['nodejs'], words);
  if (['--version', '-V'].includes(verb))
    return { output: JSON.parse(readFileSync(join(root, 'package.json'))).version };
  return help(words);
}

const everything = () => [...pins().keys()];
const whereTyped = (words) => ({ ...trimtab(words), cwd: typedIn });
const development = (script, args, toolchain, debian) =>
  fromSource(`tools/src/${script}`, args, { toolchain, npm: 'all', debian });

/**
 * The npm scripts. Each returns its `needs` and any `node` and `args` to run once they are met, or else only a text to
 * print: an `output`, or a `message` for standard error.
 */
export const commands = {
  start: (args) => whereTyped(['up', ...args]),
  stop: (args) => whereTyped(['down', ...args]),
  cluster: whereTyped,
  test: (args) => development('test.ts', args, everything(), debianPackages.forTests),
  bench: (args) => development('bench.ts', args, everything(), debianPackages.forTests),
  soak: (args) => development('soak/main.ts', args, everything(), debianPackages.forTests),
  screenshots: (args) => development('screenshots.ts', args, forBuild, debianPackages.forTests),
  build: (args) => development('build.ts', args, forBuild),
  check: (args) => development('check.ts', args, [...forBuild, 'shellcheck', 'ruff']),
  generate: (args) => development('generate.ts', args, forBuild),
  'compile-kit': () => ({ needs: { kit: true } }),
  tool: (args) => development('tool.ts', args, everything()),
};
