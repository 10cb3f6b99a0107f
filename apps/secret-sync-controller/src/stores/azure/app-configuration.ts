import { AppConfigurationClient, type ConfigurationSetting } from '@azure/app-configuration';
import type { TokenCredential } from '@azure/identity';
import type { ProxySettings } from '@trimtab/controller-host';
import { listingTimeoutMs, sdkCall } from '../sdk-calls.ts';
import {
  ownerTag,
  tagsOf,
  unlessRefused,
  type Connection,
  type Store,
  type StoreContext,
  type Stored,
} from '../store.ts';
import { azureError, clientOptions, unlessMissing } from './credential.ts';

interface Setting extends Stored {
  readonly setting: ConfigurationSetting;
}

const noLabel = '\0';
const ifUnchanged = { onlyIfUnchanged: true };

export async function connectAppConfiguration(
  endpoint: string,
  credential: TokenCredential,
  settings: ProxySettings,
): Promise<Connection> {
  const client = new AppConfigurationClient(endpoint, credential, await clientOptions(endpoint, settings));
  return { account: new URL(endpoint).host, open: (context) => appConfiguration(client, context) };
}

/** Its quota is small, so one listing in a pass serves all keys of a `<prefix>:<environment>:`. */
function appConfiguration(client: AppConfigurationClient, { marks, call: limited }: StoreContext): Store<Setting> {
  const call = sdkCall(limited, azureError);
  const longCall = sdkCall(limited, azureError, listingTimeoutMs);
  const listed = new Set<string>();
  const values = new Map<string, string | undefined>();

  function list(prefix: string): Promise<ConfigurationSetting[]> {
    const filter = { keyFilter: `${prefix.replace(/[*,\\]/g, '\\$&')}*`, labelFilter: noLabel };
    // One call for all pages: after an error the SDK's iterator just ends, which would look like the last page.
    return longCall('read', (abortSignal) =>
      Array.fromAsync(client.listConfigurationSettings({ ...filter, abortSignal })),
    );
  }

  async function set({ key, etag, contentType, tags }: ConfigurationSetting, value: string | undefined): Promise<void> {
    const setting = { key, etag, contentType, value, tags: { ...tags, ...tagsOf(marks) } };
    await call('write', (abortSignal) => client.setConfigurationSetting(setting, { ...ifUnchanged, abortSignal }));
  }

  return {
    async read(key) {
      const setting = await call('read', (abortSignal) =>
        client.getConfigurationSetting({ key }, { abortSignal }).catch(unlessMissing),
      );
      return setting && { setting, value: setting.value ?? '', owner: setting.tags?.[ownerTag] };
    },
    async readValues(names) {
      for (const prefix of names.map((name) => /^[^:]*:[^:]*:/.exec(name)?.[0] ?? name)) {
        if (listed.has(prefix)) continue;
        listed.add(prefix);
        for (const { key, value } of (await list(prefix).catch(unlessRefused)) ?? []) values.set(key, value);
      }
      return values;
    },
    async create(key, value) {
      await call('write', (abortSignal) =>
        client.addConfigurationSetting({ key, value, tags: tagsOf(marks) }, { abortSignal }),
      );
    },
    update: (_key, value, { setting }) => set(setting, value),
    mark: (_key, { setting }) => set(setting, setting.value),
    async remove(key, { setting: { etag } }) {
      await call('write', (abortSignal) =>
        client.deleteConfigurationSetting({ key, etag }, { ...ifUnchanged, abortSignal }),
      );
    },
    listOwned: async () =>
      (await list('')).filter(({ tags }) => tags?.[ownerTag] === marks.owner).map(({ key }) => key),
  };
}
