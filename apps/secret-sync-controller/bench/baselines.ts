import { inPool } from '@trimtab/testbed/bench';
import { execa } from 'execa';
import { Pool } from 'undici';

export interface Mount {
  address: string;
  token: string;
  mount: string;
}

const script = `
set -euo pipefail
for service in "$@"; do
  sops decrypt "$service/deployment-configuration/profiles/prod/application.secrets.env" | while IFS= read -r line; do
    printf %s "\${line#*=}" | vault kv put -mount="$MOUNT" "$service-\${line%%=*}" value=- > /dev/null
  done
done`;

/** What a team writes before it has a controller. It reads nothing back, and marks nothing. */
export async function runScript(vault: Mount, checkout: string, services: string[], ageKey: string): Promise<void> {
  const env = {
    VAULT_ADDR: vault.address,
    VAULT_TOKEN: vault.token,
    MOUNT: vault.mount,
    SOPS_AGE_KEY: ageKey,
    SOPS_DISABLE_VERSION_CHECK: '1',
  };
  await execa('bash', ['-c', script, 'sync', ...services], { cwd: checkout, env });
}

/** The three requests that a new key needs, as many at a time as the controller, with no source, decryption or status. */
export async function runBareLoop({ address, token, mount }: Mount, keys: number, value: string): Promise<void> {
  const pool = new Pool(address);
  async function send(method: string, path: string, expected: number, body?: object): Promise<void> {
    const answer = await pool.request({
      method,
      path: `/v1/${mount}/${path}`,
      headers: { 'x-vault-token': token },
      body: body && JSON.stringify(body),
    });
    const text = await answer.body.text();
    if (answer.statusCode !== expected) throw new Error(`Vault answered ${answer.statusCode}: ${text}`);
  }
  await inPool(keys, 16, async (index) => {
    await send('GET', `data/key-${index}`, 404);
    await send('POST', `data/key-${index}`, 200, { options: { cas: 0 }, data: { value } });
    await send('POST', `metadata/key-${index}`, 204, {
      custom_metadata: { 'trimtab-owner': 'default/default/bare', environment: 'prod' },
    });
  });
  await pool.close();
}
