// Reads the local cluster's Vault, to which `trimtab exec` has logged this process in.
const { VAULT_ADDR: address = '', VAULT_TOKEN: token = '' } = process.env;

export const vaultToken: string = token;
/** A SecretManagerConfig's `provider`, given a Secret `vault-token` beside it. */
export const vaultProvider: object = {
  vault: { address, mount: 'secret', auth: { tokenSecretRef: { name: 'vault-token', key: 'token' } } },
};

async function read<T>(path: string): Promise<T | undefined> {
  const response = await fetch(`${address}/v1/secret/${path}`, { headers: { 'x-vault-token': token } });
  if (!response.ok && response.status !== 404) throw new Error(`Vault answered ${response.status} for ${path}.`);
  const { data } = (await response.json()) as { data?: T };
  return response.ok ? data : undefined;
}

async function namesStarting(prefix: string): Promise<string[]> {
  const { keys = [] } = (await read<{ keys: string[] }>('metadata?list=true')) ?? {};
  return keys.filter((name) => name.startsWith(prefix));
}

async function valueOf(name: string, version = 0): Promise<string | undefined> {
  return (await read<{ data: { value: string } }>(`data/${name}?version=${version}`))?.data.value;
}

/** The live secrets whose names start with the prefix. */
export async function storedSecrets(prefix: string): Promise<Record<string, string>> {
  const stored: Record<string, string> = {};
  for (const name of await namesStarting(prefix)) {
    const value = await valueOf(name);
    if (value !== undefined) stored[name] = value;
  }
  return stored;
}

/** The versions that Vault has kept of a secret, oldest first. A deleted one is undefined. */
export async function historyOf(name: string): Promise<(string | undefined)[]> {
  const { versions = {} } = (await read<{ versions: object }>(`metadata/${name}`)) ?? {};
  return Promise.all(Object.keys(versions).map((version) => valueOf(name, Number(version))));
}

/** Changes with every write to any secret. */
export async function vaultVersions(): Promise<object> {
  const names = await namesStarting('');
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await read(`metadata/${name}`)] as const)),
  );
}
