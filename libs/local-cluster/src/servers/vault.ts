import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, onFreePort, randomToken, startServerProcess } from '@trimtab/test-kit/servers';

export interface Vault {
  /** Such as `http://127.0.0.1:10234`. */
  address: string;
  /** The root token. */
  token: string;
  /** With TLS, the PEM of the CA that Vault made for itself. `read` does not trust it. */
  caBundle?: string | undefined;
  /** The fields of a secret in the KV v2 engine at `secret/`, or undefined if there is none. */
  read: (name: string) => Promise<Record<string, unknown> | undefined>;
  stop: () => Promise<void>;
}

/** Starts Vault in dev mode: unsealed, in memory, with a KV v2 engine at `secret/`. */
export function startVault(folder: string, token: string = randomToken(), { tls = false } = {}): Promise<Vault> {
  makePrivateFolder(folder);
  return onFreePort(async ({ port, release }) => {
    const address = `${tls ? 'https' : 'http'}://127.0.0.1:${port}`;
    const mode = tls ? ['-dev-tls', `-dev-tls-cert-dir=${folder}`] : ['-dev'];
    const server = await startServerProcess({
      program: 'vault',
      args: ['server', ...mode, '-dev-no-store-token', `-dev-listen-address=127.0.0.1:${port}`],
      env: { VAULT_DEV_ROOT_TOKEN_ID: token, HOME: folder, CHECKPOINT_DISABLE: '1' },
      cwd: folder,
      log: join(folder, 'vault.log'),
      ready: 'Development mode should NOT be used in production',
    });
    return {
      address,
      token,
      caBundle: tls ? readFileSync(join(folder, 'vault-ca.pem'), 'utf8') : undefined,
      async read(name) {
        const response = await fetch(`${address}/v1/secret/data/${name}`, { headers: { 'x-vault-token': token } });
        const body = await response.text();
        if (response.status === 404) return undefined;
        if (!response.ok) throw new Error(`Vault answered ${response.status} for ${name}: ${body}`);
        return (JSON.parse(body) as { data: { data: Record<string, unknown> } }).data.data;
      },
      stop: () => server.stop().finally(release),
    };
  });
}
