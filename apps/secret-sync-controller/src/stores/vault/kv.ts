import pMap from 'p-map';
import { z } from 'zod';
import {
  oneByOne,
  ownerTag,
  tagsOf,
  unlessRefused,
  type Store,
  type StoreContext,
  type Stored,
  type Structure,
} from '../store.ts';
import { expectAnswer, type Send, type VaultRequest } from './client.ts';

const tags = z.record(z.string(), z.string()).nullish();
const version = z.object({
  version: z.number(),
  destroyed: z.boolean(),
  deletion_time: z.string(),
  custom_metadata: tags,
});
const readAnswer = z.object({
  data: z.object({ data: z.record(z.string(), z.unknown()).nullable(), metadata: version }).nullish(),
});
const writeAnswer = z.object({ data: version });
const metadataAnswer = z.object({ data: z.object({ custom_metadata: tags }).nullish() });
const listAnswer = z.object({ data: z.object({ keys: z.array(z.string()) }).nullish() });

interface VaultSecret extends Stored {
  readonly version: number;
  readonly fields: Record<string, unknown>;
  readonly tags: Record<string, string>;
}

/** KV version 2: a single value is the field `value` of `<mount>/data/<name>`, and marks are custom metadata. */
export function vaultStore(
  mount: string,
  asConfig: Send,
  { marks, call, usesFolders }: StoreContext,
): Store<VaultSecret> {
  const send = (method: VaultRequest['method'], path: string, body?: unknown): Promise<unknown> =>
    call(method === 'GET' ? 'read' : 'write', (signal) => asConfig({ method, path: `${mount}/${path}`, body, signal }));
  const at = (area: string, name: string): string => [area, ...name.split('/').map(encodeURIComponent)].join('/');
  /** Names that have not even metadata, which `create` then need not ask for. */
  const vacant = new Set<string>();
  let wasLastMissing = false;

  async function mark(name: string, current: Pick<VaultSecret, 'tags'>): Promise<void> {
    await send('POST', at('metadata', name), { custom_metadata: { ...current.tags, ...tagsOf(marks) } });
  }

  async function tagsOn(name: string): Promise<Record<string, string>> {
    return expectAnswer(metadataAnswer, await send('GET', at('metadata', name))).data?.custom_metadata ?? {};
  }

  async function unmark(name: string): Promise<void> {
    const { [ownerTag]: owner, ...others } = await tagsOn(name);
    if (owner === marks.owner) await send('POST', at('metadata', name), { custom_metadata: others });
  }

  /**
   * Vault takes a value and its mark in two requests. The mark goes first, since a value that lost its mark to a crash
   * could be neither changed nor pruned. `cas: 0` then decides whose the name is, and the mark is made to agree.
   * Metadata has no such guard, so a rival's mark is left until the name is won.
   */
  async function create(name: string, value: string, structure?: Structure): Promise<void> {
    const tags = vacant.delete(name) ? {} : await tagsOn(name);
    if (tags[ownerTag] === undefined) await mark(name, { tags });
    try {
      const written = await send('POST', at('data', name), {
        options: { cas: 0 },
        data: structure?.fields ?? { value },
      });
      const current = expectAnswer(writeAnswer, written).data.custom_metadata ?? {};
      if (current[ownerTag] !== marks.owner) await mark(name, { tags: current });
    } catch (error) {
      // After any other failure, the value may have been written.
      unlessRefused(error);
      await unmark(name).catch(unlessRefused);
      throw error;
    }
  }

  async function remove(name: string): Promise<void> {
    await send('DELETE', at('data', name));
  }

  async function isOurs(name: string): Promise<boolean> {
    // A shared mount lists names that the policy keeps from us.
    const stored = await read(name).catch(unlessRefused);
    return stored?.owner === marks.owner && !stored.withdrawn;
  }

  async function read(name: string): Promise<VaultSecret | undefined> {
    const { data } = expectAnswer(readAnswer, await send('GET', at('data', name)));
    if (!data) return undefined;
    const value = data.data?.value;
    return {
      ...(typeof value === 'string' ? { value } : { opaque: data.data !== null }),
      withdrawn: data.data === null && !data.metadata.destroyed,
      owner: data.metadata.custom_metadata?.[ownerTag],
      version: data.metadata.version,
      fields: data.data ?? {},
      tags: data.metadata.custom_metadata ?? {},
    };
  }

  /** New names come in runs, as in a first sync. For those, one look at the metadata answers two questions. */
  async function readLikelyNew(name: string): Promise<VaultSecret | undefined> {
    if (wasLastMissing && !expectAnswer(metadataAnswer, await send('GET', at('metadata', name))).data) {
      vacant.add(name);
      return undefined;
    }
    const stored = await read(name);
    wasLastMissing = stored === undefined;
    return stored;
  }

  async function namesIn(folder: string): Promise<string[]> {
    const { data } = expectAnswer(listAnswer, await send('GET', `${at('metadata', folder)}?list=true`));
    const names: string[][] = [];
    for (const key of data?.keys ?? []) {
      if (!key.endsWith('/')) names.push([folder + key]);
      else if (usesFolders) names.push((await namesIn(folder + key).catch(unlessRefused)) ?? []);
    }
    return names.flat();
  }

  return {
    read: readLikelyNew,
    readValues: oneByOne(async (name) => {
      // A writer that lost the race for a name can have taken the winner's mark with it. A full read puts it back.
      const stored = await read(name);
      return stored?.owner === marks.owner ? stored.value : undefined;
    }),
    mark,
    remove,
    disable: remove,
    create,
    async update(name, value, current, structure) {
      const data = structure?.fields ?? { ...current.fields, value };
      await send('POST', at('data', name), { options: { cas: current.version }, data });
    },
    async restore(name, current) {
      await send('POST', at('undelete', name), { versions: [current.version] });
    },
    async listOwned(except) {
      const names = (await namesIn('')).filter((name) => !except(name));
      const owned = await pMap(names, isOurs, { concurrency: 8 });
      return names.filter((_name, index) => owned[index]);
    },
  };
}
