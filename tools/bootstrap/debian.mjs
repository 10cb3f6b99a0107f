import { existsSync } from 'node:fs';
import { systemFolders } from './environment.mjs';
import { announce, findProgram, runInstaller } from './programs.mjs';

/**
 * What conda-forge lacks, each with a file that shows it is there. Looking for the file, not the package,
 * accepts Docker's containerd, which Debian's would otherwise replace.
 */
const debianPackages = {
  bind9: 'named',
  'bind9-dnsutils': 'dig',
  'bind9-utils': 'named-checkconf',
  'busybox-static': 'busybox',
  conntrack: 'conntrack',
  containerd: 'containerd',
  'containernetworking-plugins': '/usr/lib/cni/bridge',
  git: 'git',
  gnupg: 'gpg',
  iproute2: 'ip',
  iptables: 'iptables',
  // For promtool, which conda-forge's build lacks. The server is that build: Debian's cannot discover Kubernetes' pods.
  prometheus: 'promtool',
  'prometheus-alertmanager': 'prometheus-alertmanager',
  'openssh-client': 'ssh',
  runc: 'runc',
};

function isPresent(file) {
  return file.startsWith('/') ? existsSync(file) : findProgram(file, systemFolders) !== undefined;
}

/** These packages bring a daemon that listens on the network, now or after a reboot. Only their programs are wanted. */
const daemons = {
  bind9: 'named',
  containerd: 'containerd',
  prometheus: 'prometheus',
  'prometheus-alertmanager': 'prometheus-alertmanager',
};

export function installScript(packages) {
  const switchOff = packages
    .flatMap((name) => daemons[name] ?? [])
    .map((unit) => `{ service ${unit} stop; systemctl disable ${unit} || update-rc.d ${unit} disable || true; }`);
  const install = `apt-get install --quiet --yes --no-install-recommends --no-remove ${packages.join(' ')}`;
  return ['apt-get update --quiet', install, ...switchOff].join(' && ');
}

export function installDebianPackages() {
  const missing = Object.keys(debianPackages).filter((name) => !isPresent(debianPackages[name]));
  if (missing.length === 0 || process.platform !== 'linux') return;

  if (process.getuid() !== 0 || findProgram('apt-get') === undefined) {
    announce('The node and the DNS tests need system packages. On Debian or Ubuntu, this installs them:');
    announce(`  sudo sh -c '${installScript(missing)}'`);
    return;
  }
  announce(`Installing Debian packages: ${missing.join(', ')}`);
  // Offline, systemd does not start the daemons even for a moment.
  const env = {
    ...process.env,
    PATH: [process.env.PATH, ...systemFolders].join(':'),
    DEBIAN_FRONTEND: 'noninteractive',
    SYSTEMD_OFFLINE: '1',
  };
  runInstaller('sh', ['-c', installScript(missing)], { env });
}
