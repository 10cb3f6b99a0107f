import { accessSync, constants, existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { execa } from 'execa';
import { whileLocked } from './folder-lock.ts';

const kubernetes = '1.34.3';
const pins = [`kubernetes-server=${kubernetes}`, `kubernetes-client=${kubernetes}`, 'etcd=3.4.16', 'openssl=3'];

const allPrograms = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl', 'openssl'] as const;

type Program = (typeof allPrograms)[number];

/** The path of each program. */
export type Programs<Name extends Program = Program> = Record<Name, string>;

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findIn(searchPath: (string | undefined)[], name: string): string | undefined {
  const folders = searchPath.flatMap((each) => each?.split(delimiter) ?? []).filter(Boolean);
  return folders.map((folder) => resolve(folder, name)).find(isExecutable);
}

function findConda(env: NodeJS.ProcessEnv): string | undefined {
  const onPath = ['micromamba', 'mamba', 'conda'].map((name) => findIn([env.PATH], name));
  // Their installers often define only a shell function, and export the program's place in these variables.
  return [...onPath, env.MAMBA_EXE, env.CONDA_EXE].find(Boolean);
}

/** Returns the folder with the programs. `lack` opens each message. */
async function install(lack: string, env: NodeJS.ProcessEnv): Promise<string> {
  const cache = resolve(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'trimtab');
  const prefix = join(cache, `kubernetes-${kubernetes}`);
  // Written last, so that an interrupted install is made again from the start.
  const stamp = join(prefix, 'installed-by-trimtab');
  if (existsSync(stamp)) return join(prefix, 'bin');

  const otherwise = 'put the programs on PATH, or name their folder in KUBEBUILDER_ASSETS';
  if (process.platform !== 'linux') {
    throw new Error(`${lack} conda-forge has Kubernetes' servers only for Linux, so ${otherwise}.`);
  }
  const conda = findConda(env);
  if (conda === undefined) {
    throw new Error(`${lack} Install micromamba, mamba or conda, and they are fetched from conda-forge:
  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
Or else ${otherwise}.`);
  }
  // Test runners start several files at once.
  await whileLocked(cache, async () => {
    if (existsSync(stamp)) return;
    process.stderr.write(`Installing Kubernetes ${kubernetes} and etcd from conda-forge into ${prefix}\n`);
    rmSync(prefix, { recursive: true, force: true });
    const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', ...pins];
    const options = { env: { ...env, CONDA_REGISTER_ENVS: 'false' }, stdin: 'ignore', all: true } as const;
    const { failed, all, shortMessage } = await execa(conda, args, { ...options, reject: false });
    if (failed) {
      const words = all.slice(-1500).trim() || (shortMessage ?? '');
      throw new Error(`${lack} ${basename(conda)} could not install them from conda-forge:\n${words}
Run this again, or else ${otherwise}.`);
    }
    writeFileSync(stamp, '');
  });
  return join(prefix, 'bin');
}

/**
 * Finds the programs in `KUBEBUILDER_ASSETS` or on `PATH`. If one is missing, all come from conda-forge in pinned
 * versions, so that they fit each other, and are kept in the user's cache folder.
 */
export async function findOrInstallPrograms<Name extends Program = Program>(
  names: readonly Name[] = allPrograms as readonly Program[] as readonly Name[],
  env: NodeJS.ProcessEnv = process.env,
): Promise<Programs<Name>> {
  const find = (name: string): string | undefined => findIn([env.KUBEBUILDER_ASSETS, env.PATH], name);
  const missing = names.filter((name) => find(name) === undefined);
  const installed = missing.length > 0 && (await install(`A test API server needs ${missing.join(', ')}.`, env));
  const paths = names.map((name) => [name, installed ? join(installed, name) : find(name)]);
  return Object.fromEntries(paths) as Programs<Name>;
}
