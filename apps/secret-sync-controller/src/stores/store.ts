import pMap from 'p-map';
import type { Rates } from './rules.ts';

/** What a store holds under one name. */
export interface Stored {
  /** Unset when there is none to read: the secret is withdrawn, has no version, or its version was destroyed. */
  readonly value?: string;
  /** Set when a value is there but is not text, so that it equals nothing in Git. */
  readonly opaque?: boolean;
  /** Disabled or soft-deleted: `restore` brings it back. */
  readonly withdrawn?: boolean;
  /** The config whose mark it carries. */
  readonly owner?: string;
  /** In a store whose secrets have several keys. */
  readonly fields?: Readonly<Record<string, unknown>>;
  readonly type?: string;
  /** Those that came from a manifest. */
  readonly labels?: Readonly<Record<string, string>>;
  /** An update was cut short, and has to be made again. */
  readonly isUnfinished?: boolean;
}

/** A secret with several keys. A store that has such secrets writes these in place of the value. */
export interface Structure {
  /** In Kubernetes, as Base64. */
  readonly fields: Readonly<Record<string, string>>;
  readonly type?: string;
  readonly labels?: Readonly<Record<string, string>>;
}

/**
 * One account's secrets or parameters, as one config sees them. `Current` is what the store's own `read` returned,
 * from which it takes the version to guard a write with, and the tags of others to keep.
 */
export interface Store<Current extends Stored = Stored> {
  read(name: string): Promise<Current | undefined>;
  /** The cheapest look at the values of up to 100 names. One that cannot be read is left out. */
  readValues(names: readonly string[]): Promise<ReadonlyMap<string, string | undefined>>;
  /** Makes a marked secret. Fails if the name was taken meanwhile, where the store can tell. */
  create(name: string, value: string, structure?: Structure): Promise<void>;
  update(name: string, value: string, current: Current, structure?: Structure): Promise<void>;
  /** Adds this config's mark and changes nothing else. */
  mark(name: string, current: Current): Promise<void>;
  /** Deletes, recoverably where the store can. Never purges. */
  remove(name: string, current: Current): Promise<void>;
  /** The names that carry this config's mark and are not deleted. `except` need not be looked at. */
  listOwned(except: (name: string) => boolean): Promise<string[]>;
  /** The stores for properties have no withdrawn state, and so lack these two. */
  disable?(name: string, current: Current): Promise<void>;
  restore?(name: string, current: Current): Promise<void>;
}

export interface Marks {
  /** `<cluster>/<namespace>/<name>`: no uid, so that a rebuilt cluster keeps its secrets. */
  readonly owner: string;
  readonly environment: string;
  readonly location?: string;
}

export const ownerTag = 'trimtab-owner';

export function tagsOf({ owner, environment, location }: Marks): Record<string, string> {
  return { [ownerTag]: owner, environment, ...(location === undefined ? {} : { location }) };
}

/** Sends one request within the account's rate. `send` throws `StoreError`. */
export type Call = <Result>(kind: keyof Rates, send: (signal: AbortSignal) => Promise<Result>) => Promise<Result>;

export interface StoreContext {
  readonly marks: Marks;
  readonly call: Call;
  /** The config's names may lie in folders. Those are listed only then, since a shared store can have many. */
  readonly usesFolders?: boolean;
}

/** A logged-in client, which outlives a pass. */
export interface Connection {
  /** Connections that name one account share its quota. */
  readonly account: string;
  open(context: StoreContext): Store;
}

/** `refused` concerns one name. `unavailable` concerns the whole account, and ends the pass. */
export type StoreFailure = 'throttled' | 'unavailable' | 'refused';

export class StoreError extends Error {
  readonly failure: StoreFailure;
  readonly retryAfterMs: number | undefined;

  constructor(failure: StoreFailure, message: string, retryAfterMs?: number) {
    super(message);
    this.failure = failure;
    this.retryAfterMs = retryAfterMs;
  }
}

/** The request was not sent, because the store has throttled another on the same account. No key is at fault. */
export class AccountPaused extends StoreError {
  constructor(remainingMs: number) {
    super('throttled', 'the store throttles this account, so its requests are paused', remainingMs);
  }
}

/** With no status, the store was not reached. */
export function failureOf(httpStatus: number | undefined): StoreFailure {
  if (httpStatus === 429) return 'throttled';
  return httpStatus === undefined || httpStatus === 401 || httpStatus >= 500 ? 'unavailable' : 'refused';
}

/** For what may be left out if the store refuses it. An outage still throws. */
export function unlessRefused(error: unknown): undefined {
  if (!(error instanceof StoreError) || error.failure !== 'refused') throw error;
}

/** `readValues`, for a store that reads one name at a time. */
export function oneByOne(readValue: (name: string) => Promise<string | undefined>): Store['readValues'] {
  const entryOf = async (name: string): Promise<[string, string | undefined]> => [
    name,
    await readValue(name).catch(unlessRefused),
  ];
  return async (names) => new Map(await pMap(names, entryOf, { concurrency: 16 }));
}
