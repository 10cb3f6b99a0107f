import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { systemFolders } from './environment.mjs';
import { findProgram, runInstaller } from './programs.mjs';

/**
 * What conda-forge lacks, each with a file that shows it is there. Looking for the file, not the package,
 * accepts Docker's containerd, which Debian's would otherwise replace.
 */
const forCluster = {
  bind9: 'named',
  'bind9-dnsutils': 'dig',
  'bind9-utils': 'named-checkconf',
  'busybox-static': 'busybox',
  conntrack: 'conntrack',
  containerd: 'containerd',
  'containernetworking-plugins': '/usr/lib/cni/bridge',
  'debian-archive-keyring': '/usr/share/keyrings/debian-archive-keyring.gpg',
  git: 'git',
  iproute2: 'ip',
  iptables: 'iptables',
  nftables: 'nft',
  'openssh-client': 'ssh',
  runc: 'runc',
};
const forTests = {
  ...forCluster,
  chromium: 'chromium',
  gnupg: 'gpg',
  lego: 'lego',
  pebble: 'pebble',
  // For promtool, which conda-forge's build lacks. The server is that build: Debian's cannot discover Kubernetes' pods.
  prometheus: 'promtool',
  'prometheus-alertmanager': 'prometheus-alertmanager',
  unbound: 'unbound',
};

export const debianPackages = { forCluster, forTests };

function isPresent(file) {
  return file.startsWith('/') ? existsSync(file) : findProgram(file, systemFolders) !== undefined;
}

/** These packages bring a daemon that listens on the network, now or after a reboot. Only their programs are wanted. */
const daemons = {
  bind9: 'named',
  containerd: 'containerd',
  prometheus: 'prometheus',
  'prometheus-alertmanager': 'prometheus-alertmanager',
  unbound: 'unbound',
};

const aptUpdate = 'apt-get update --quiet';

/** It waits for the lock, which automatic upgrades often hold on a machine that has just booted. */
const aptInstall = (packages) =>
  `apt-get install --quiet --yes --no-install-recommends --no-remove -o DPkg::Lock::Timeout=300 ${packages.join(' ')}`;

export function installScript(packages, ownUnits = '/etc/systemd/system') {
  const switchOff = packages
    .flatMap((name) => daemons[name] ?? [])
    // A unit in /etc is one that the user wrote, for a daemon of their own.
    .filter((unit) => !existsSync(join(ownUnits, `${unit}.service`)))
    .map((unit) => `{ service ${unit} stop; systemctl disable ${unit} || update-rc.d ${unit} disable || true; }`);
  return [aptInstall(packages), ...switchOff].join(' && ');
}

export function planDebianPackages(packages) {
  const missing = Object.keys(packages).filter((name) => !isPresent(packages[name]));
  if (missing.length === 0 || process.platform !== 'linux') return {};

  if (process.getuid() !== 0 || findProgram('apt-get') === undefined) {
    const command = `sudo sh -c '${aptUpdate} && ${installScript(missing)}'`;
    return {
      note: `The node and the DNS tests need system packages. On Debian or Ubuntu, this installs them:\n  ${command}`,
    };
  }
  const options = {
    name: 'apt-get',
    source: "your system's package mirror",
    statusOf: (line) => /^(Unpacking|Setting up) [^ :]+/.exec(line)?.[0].toLowerCase(),
    env: {
      ...process.env,
      PATH: [process.env.PATH, ...systemFolders].join(':'),
      DEBIAN_FRONTEND: 'noninteractive',
      // Offline, systemd does not start the daemons even for a moment.
      SYSTEMD_OFFLINE: '1',
    },
  };
  async function install(progress) {
    progress.status('downloading');
    await runInstaller('sh', ['-c', `${aptUpdate} && ${aptInstall(missing)} --download-only`], options, progress);
    // If dpkg is cut short, apt refuses all work until someone repairs it. So this part always runs to its end.
    await runInstaller('sh', ['-c', installScript(missing)], options, { ...progress, signal: undefined });
  }
  return { title: 'Install the Debian packages', install };
}
