// The conda environment in .local/toolchain. It grows by the packages of environment.yml that a command needs.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { root, toolchain } from './environment.mjs';
import { findProgram, runInstaller, SetupError } from './programs.mjs';

/** Conda writes a package's record here after its files, so an interrupted install leaves no record of half a package. */
const records = join(toolchain, 'conda-meta');

/** Kubernetes' servers exist only for Linux. Elsewhere it is enough to build, and to reach a cluster that the user has. */
const offLinux = ['nodejs', 'kubernetes-client', 'kubernetes-helm', 'opa', 'kustomize', 'shellcheck', 'ruff'];

/** Each package's version. No YAML parser is installed yet, so the file keeps to lines of `- name=version`. */
export function pins() {
  const lines = readFileSync(join(root, 'environment.yml'), 'utf8').matchAll(/^ +- ([\w.-]+)=(\S+)/gm);
  return new Map([...lines].map(([, name, version]) => [name, version]));
}

function installedVersions() {
  const files = existsSync(records) ? readdirSync(records) : [];
  const found = files.map((file) => /^(.+)-([^-]+)-[^-]+\.json$/.exec(file)).filter(Boolean);
  return new Map(found.map(([, name, version]) => [name, version]));
}

/** A cluster may have any state folder, but its keeper always runs on this toolchain's Node. */
function runsCluster() {
  if (!existsSync(records) || !existsSync('/proc')) return false;
  const node = join(realpathSync(toolchain), 'bin', 'node');
  return readdirSync('/proc').some((pid) => {
    try {
      const isKeeper = readFileSync(`/proc/${pid}/cmdline`, 'utf8').endsWith('/keeper-main.ts\0');
      return isKeeper && readlinkSync(`/proc/${pid}/exe`) === node;
    } catch {
      // It is no process, has ended, or belongs to another user.
      return false;
    }
  });
}

function findConda(names) {
  const onPath = ['micromamba', 'mamba', 'conda'].map((name) => findProgram(name));
  // Their installers often define only a shell function, and export the program's place in these variables.
  const conda = [...onPath, process.env.MAMBA_EXE, process.env.CONDA_EXE].find(Boolean);
  if (conda !== undefined) return conda;
  const what = names.length > 3 ? `${names.length} packages` : names.join(', ');
  const underSudo = '\nIf you have one, sudo has reset your PATH. Keep it with: sudo env "PATH=$PATH" COMMAND';
  throw new SetupError(`This command needs ${what} from conda-forge, and none of micromamba, mamba or conda is on PATH.
Install one and run this again. The smallest is micromamba:
  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html${process.env.SUDO_USER ? underSudo : ''}`);
}

function statusOf(line) {
  if (line.startsWith('Transaction starting')) return 'downloading';
  return /^Linking .+(?=-[^-]+-[^-]+$)/.exec(line)?.[0].toLowerCase();
}

export function planToolchain(needed) {
  const [pinned, installed] = [pins(), installedVersions()];
  const wanted = needed.filter((name) => process.platform === 'linux' || offLinux.includes(name));
  const unmet = wanted.filter((name) => !`${installed.get(name)}.`.startsWith(`${pinned.get(name)}.`));
  if (unmet.length === 0) return {};

  // An update removes the old files, and a running cluster goes on starting programs from them.
  const onlyAdd = runsCluster();
  const kept = onlyAdd ? unmet.filter((name) => installed.has(name)) : [];
  const note =
    kept.length > 0
      ? `A cluster is running, so the update of ${kept.join(', ')} waits until it is stopped.`
      : undefined;
  const added = unmet.filter((name) => !kept.includes(name));
  if (added.length === 0) return { note };
  if (lstatSync(toolchain, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new SetupError(`${toolchain} lacks ${added.join(', ')}, and is a link to a toolchain that others may be using.
Install them there, or remove the link.`);
  }

  const conda = findConda(added);
  // What is installed is named again, or the solver would be free to move it off its pin.
  const names = onlyAdd ? added : [...pinned.keys()].filter((name) => added.includes(name) || installed.has(name));
  const args = [
    ...['install', '--yes', '--prefix', toolchain, '--override-channels', '--channel', 'conda-forge'],
    ...(onlyAdd ? ['--freeze-installed'] : []),
    ...names.map((name) => `${name}=${pinned.get(name)}`),
  ];
  const options = {
    name: basename(conda),
    source: 'conda-forge',
    statusOf,
    advice: `Run this again. If it fails again, stop the local cluster and delete ${toolchain} first.`,
    env: { ...process.env, CONDA_REGISTER_ENVS: 'false' },
  };
  async function install(progress) {
    // This file is what makes a folder an environment, so the first install is like any later one.
    mkdirSync(records, { recursive: true });
    writeFileSync(join(records, 'history'), '', { flag: 'a' });
    progress.status('choosing packages');
    await runInstaller(conda, args, options, progress);
  }
  return { note, title: `Install ${added.length > 2 ? 'the toolchain' : added.join(' and ')}`, install };
}
