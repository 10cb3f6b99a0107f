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
  'prometheus-alertmanager': 'prometheus-alertmanager',
  'openssh-client': 'ssh',
  runc: 'runc',
};

function isPresent(file) {
  return file.startsWith('/') ? existsSync(file) : findProgram(file, systemFolders) !== undefined;
}

export function installDebianPackages() {
  const missing = Object.keys(debianPackages).filter((name) => !isPresent(debianPackages[name]));
  if (missing.length === 0 || process.platform !== 'linux') return;

  const install = ['install', '--yes', '--no-install-recommends', '--no-remove', ...missing];
  if (process.getuid() !== 0 || findProgram('apt-get') === undefined) {
    announce('The node and the DNS tests need system packages. On Debian or Ubuntu, this installs them:');
    announce(`  sudo sh -c 'apt-get update && apt-get ${install.join(' ')}'`);
    return;
  }
  announce(`Installing Debian packages: ${missing.join(', ')}`);
  // Only the programs are wanted: offline, systemd does not start the packages' daemons.
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive', SYSTEMD_OFFLINE: '1' };
  runInstaller('apt-get', ['update', '--quiet'], { env });
  runInstaller('apt-get', [...install, '--quiet'], { env });
}
