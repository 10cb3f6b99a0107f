import type { TokenCredential } from '@azure/identity';
import { SecretClient, type SecretClientOptions, type SecretProperties } from '@azure/keyvault-secrets';
import type { ProxySettings } from '@trimtab/controller-host';
import { listingTimeoutMs, sdkCall } from '../sdk-calls.ts';
import {
  oneByOne,
  ownerTag,
  StoreError,
  tagsOf,
  type Connection,
  type Store,
  type StoreContext,
  type Stored,
} from '../store.ts';
import { azureError, clientOptions, keyVaultUrl, statusOf, unlessMissing } from './credential.ts';

interface KeyVaultSecret extends Stored {
  readonly properties: SecretProperties;
  readonly deleted?: boolean;
}

/** The SDK sends a date as 32 bits of seconds, so one after January 2038 would arrive as long past. */
const latestDateMs = (2 ** 31 - 1) * 1000;

/** The SDK reads an error's body unchecked. An empty one is a gateway's, and says nothing about the name. */
const emptyErrors: NonNullable<SecretClientOptions['additionalPolicies']>[number] = {
  position: 'perCall',
  policy: {
    name: 'emptyErrors',
    async sendRequest(request, next) {
      const response = await next(request);
      // A 401 is the challenge with which each login begins.
      if (response.status < 400 || response.status === 401 || response.bodyAsText) return response;
      throw new StoreError(
        response.status === 429 ? 'throttled' : 'unavailable',
        `Azure: ${response.status}: the answer was empty`,
      );
    },
  },
};

export async function connectKeyVault(
  vaultName: string,
  credential: TokenCredential,
  settings: ProxySettings & { AZURE_KEY_VAULT_URL?: string },
): Promise<Connection> {
  const url = keyVaultUrl(vaultName, settings);
  // The check compares the vault's domain with Azure's own, which an administrator's address need not share.
  const client = new SecretClient(url, credential, {
    ...(await clientOptions(url, settings)),
    disableChallengeResourceVerification: settings.AZURE_KEY_VAULT_URL !== undefined,
    additionalPolicies: [emptyErrors],
  });
  return { account: url.toLowerCase(), open: (context) => keyVault(client, context) };
}

function described(properties: SecretProperties): KeyVaultSecret {
  return { properties, owner: properties.tags?.[ownerTag] };
}

/** Key Vault refuses to show a disabled secret with the same status as one that we have no right to. */
function isDisabled(error: unknown): boolean {
  return statusOf(error) === 403 && /disabled secret/i.test((error as Error).message);
}

/** Tags and dates belong to a version, so each new one carries on those of the last. */
function keyVault(client: SecretClient, { marks, call: limited }: StoreContext): Store<KeyVaultSecret> {
  const call = sdkCall(limited, azureError);
  const longCall = sdkCall(limited, azureError, listingTimeoutMs);

  async function newestFirst(name: string, abortSignal: AbortSignal): Promise<SecretProperties[]> {
    const versions = await Array.fromAsync(client.listPropertiesOfSecretVersions(name, { abortSignal }));
    return versions.sort((left, right) => Number(right.createdOn) - Number(left.createdOn));
  }

  /** A version that someone adds by hand has no tags, but the secret has not changed its owner. */
  async function earlierOwner(name: string): Promise<string | undefined> {
    const versions = await call('read', (abortSignal) => newestFirst(name, abortSignal));
    return versions.map(({ tags }) => tags?.[ownerTag]).find(Boolean);
  }

  async function newestVersion(name: string, abortSignal: AbortSignal): Promise<KeyVaultSecret | undefined> {
    const [newest] = await newestFirst(name, abortSignal);
    return newest && { ...described(newest), withdrawn: true };
  }

  function readUndeleted(name: string): Promise<KeyVaultSecret | undefined> {
    return call('read', (abortSignal) =>
      client.getSecret(name, { abortSignal }).then(
        ({ value = '', properties }) => ({ ...described(properties), value }),
        (error: unknown) => (isDisabled(error) ? newestVersion(name, abortSignal) : unlessMissing(error)),
      ),
    );
  }

  async function set(name: string, value: string, before?: SecretProperties): Promise<void> {
    const { tags, contentType, notBefore } = before ?? {};
    const expiresOn = before?.expiresOn && new Date(Math.min(before.expiresOn.getTime(), latestDateMs));
    const options = { tags: { ...tags, ...tagsOf(marks) }, contentType, expiresOn, notBefore };
    await call('write', (abortSignal) => client.setSecret(name, value, { ...options, abortSignal }));
  }

  async function change(
    { name, version = '' }: SecretProperties,
    changes: Pick<SecretProperties, 'tags' | 'enabled'>,
  ): Promise<void> {
    await call('write', (abortSignal) => client.updateSecretProperties(name, version, { ...changes, abortSignal }));
  }

  return {
    async read(name) {
      const secret = await readUndeleted(name);
      if (secret) return { ...secret, owner: secret.owner ?? (await earlierOwner(name)) };
      const deleted = await call('read', (abortSignal) =>
        client.getDeletedSecret(name, { abortSignal }).catch(unlessMissing),
      );
      return deleted && { ...described(deleted.properties), withdrawn: true, deleted: true };
    },
    readValues: oneByOne(async (name) => (await readUndeleted(name))?.value),
    create: (name, value) => set(name, value),
    update: (name, value, { properties }) => set(name, value, properties),
    mark: (_name, { properties }) => change(properties, { tags: { ...properties.tags, ...tagsOf(marks) } }),
    disable: (_name, { properties }) => change(properties, { enabled: false }),
    async restore(name, { properties, deleted }) {
      if (!deleted) return change(properties, { enabled: true });
      await call('write', async (abortSignal) => {
        const recovery = await client.beginRecoverDeletedSecret(name, { abortSignal, intervalInMs: 500 });
        await recovery.pollUntilDone();
      });
    },
    async remove(name) {
      await call('write', (abortSignal) => client.beginDeleteSecret(name, { abortSignal }));
    },
    async listOwned() {
      // One call for all pages: after an error the SDK's iterator just ends, which would look like the last page.
      const secrets = await longCall('read', (abortSignal) =>
        Array.fromAsync(client.listPropertiesOfSecrets({ abortSignal })),
      );
      return secrets.filter(({ tags }) => tags?.[ownerTag] === marks.owner).map(({ name }) => name);
    },
  };
}
