import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const localFolder = join(root, '.local');
export const toolchain = join(localFolder, 'toolchain');
export const toolchainNode = join(toolchain, 'bin', 'node');

/** Debian keeps `named`, `runc` and `iptables` here, off an ordinary user's PATH. */
export const systemFolders = ['/usr/sbin', '/sbin'];

/** What every workspace command runs under: the toolchain first, and nothing that phones home. */
export function workspaceEnvironment() {
  const binaries = [join(toolchain, 'bin'), join(root, 'node_modules', '.bin'), process.env.PATH, ...systemFolders];
  return {
    ...process.env,
    PATH: binaries.join(delimiter),
    NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --conditions=@trimtab/source`.trim(),
    NX_DAEMON: 'false',
    NX_NO_CLOUD: 'true',
    DO_NOT_TRACK: '1',
    CHECKPOINT_DISABLE: '1',
    SOPS_DISABLE_VERSION_CHECK: '1',
    AWS_EC2_METADATA_DISABLED: 'true',
    METADATA_SERVER_DETECTION: 'none',
    npm_config_update_notifier: 'false',
  };
}
