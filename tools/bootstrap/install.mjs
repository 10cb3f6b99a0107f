import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, toolchain, workspaceEnvironment } from './environment.mjs';
import { announce, findProgram, runInstaller, SetupError } from './programs.mjs';

const noCondaMessage = `Trimtab installs its toolchain with micromamba, mamba or conda, and none of them is on PATH.
Install one and run this again. The smallest is micromamba:
  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html`;

/** The lock belongs to the open file, so it lasts after `flock` has ended, until that is closed or this process dies. */
function whileLocked(work) {
  mkdirSync(join(root, '.local'), { recursive: true });
  const lock = openSync(join(root, '.local', 'install.lock'), 'w');
  const take = (...flags) => spawnSync('flock', [...flags, '0'], { stdio: [lock, 'ignore', 2] }).status;
  if (take('--nonblock') === 1) {
    announce('Waiting for another command that is installing');
    take();
  }
  try {
    work();
  } finally {
    closeSync(lock);
  }
}

/** The stamp is written last, so an interrupted install is made again from the start. */
function installOnce({ manifest, folder, install }) {
  const stamp = join(folder, '.installed-from');
  const digest = createHash('sha256')
    .update(readFileSync(join(root, manifest)))
    .digest('hex');
  const isInstalled = () => existsSync(stamp) && readFileSync(stamp, 'utf8') === digest;
  if (isInstalled()) return;
  whileLocked(() => {
    if (isInstalled()) return;
    install();
    writeFileSync(stamp, digest);
  });
}

function findConda() {
  const onPath = ['micromamba', 'mamba', 'conda'].map((name) => findProgram(name));
  // Their installers often define only a shell function, and export the program's place in these variables.
  const conda = [...onPath, process.env.MAMBA_EXE, process.env.CONDA_EXE].find(Boolean);
  if (conda === undefined) throw new SetupError(noCondaMessage);
  return conda;
}

/** Kubernetes' servers exist only for Linux. Elsewhere it is enough to reach a cluster that the user has. */
function environmentFile() {
  const whole = join(root, 'environment.yml');
  if (process.platform === 'linux') return whole;
  const clients = join(root, '.local', 'clients.yml');
  writeFileSync(
    clients,
    readFileSync(whole, 'utf8').replace(/^ +- (?!nodejs|kubernetes-client|kubernetes-helm).*=.*\n/gm, ''),
  );
  return clients;
}

export function installToolchain() {
  installOnce({
    manifest: 'environment.yml',
    folder: toolchain,
    install() {
      const conda = findConda();
      announce('Installing the toolchain into .local/toolchain (Node 24, Kubernetes, Postgres, Redis, Vault)');
      rmSync(toolchain, { recursive: true, force: true });
      runInstaller(conda, ['env', 'create', '--prefix', toolchain, '--file', environmentFile()], {
        env: { ...process.env, CONDA_ALWAYS_YES: 'true', MAMBA_ALWAYS_YES: 'true', CONDA_REGISTER_ENVS: 'false' },
      });
    },
  });
}

export function installNpmPackages() {
  installOnce({
    manifest: 'package-lock.json',
    folder: join(root, 'node_modules'),
    install() {
      announce('Installing the npm packages');
      const args = ['ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--loglevel=error'];
      runInstaller('npm', args, { cwd: root, env: workspaceEnvironment() });
    },
  });
}
