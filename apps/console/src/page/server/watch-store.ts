// The objects that the page shows, kept current over one WebSocket.
import { heartbeatMs, isOutage, type Watch, type WatchMessage, type WatchRequest } from '@trimtab/console-core';
import type { KubeObject } from '@trimtab/reconcile-kit/objects';
import { queries, sessionKey } from './calls.ts';

export interface Watched<T = KubeObject> {
  /** Unset until the first list has come. They stay while the connection is lost. */
  objects?: T[] | undefined;
  total: number;
  failure?: { code: number; message: string } | undefined;
}

export interface WatchState {
  /** By the JSON of each watch. */
  byWatch: ReadonlyMap<string, Watched>;
  /** Why what is shown may be out of date. */
  outage?: string | undefined;
}

interface Entry {
  id: number;
  holders: number;
  byUid?: Map<string, KubeObject> | undefined;
  watched: Watched;
  isChanged: boolean;
  release?: ReturnType<typeof setTimeout>;
}

/** Someone who goes back to a list finds it there. */
const lingerMs = 30_000;
const reconnectMs = 1500;

export class WatchStore {
  readonly #entries = new Map<string, Entry>();
  readonly #listeners = new Set<() => void>();
  #state: WatchState = { byWatch: new Map() };
  #socket: WebSocket | undefined;
  #isLost = false;
  #isPublishing = false;
  #lastId = 0;

  readonly state = (): WatchState => this.#state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Keeps a watch running until the function that it returns is called. */
  hold(key: string): () => void {
    const entry = this.#entries.get(key) ?? this.#start(key);
    entry.holders += 1;
    clearTimeout(entry.release);
    return () => {
      entry.holders -= 1;
      if (entry.holders === 0) entry.release = setTimeout(() => this.#end(key, entry), lingerMs);
    };
  }

  /** Stays connected until the function that it returns is called. */
  connect(): () => void {
    let timer: ReturnType<typeof setTimeout>;
    const after = (ms: number, work: () => void): void => {
      clearTimeout(timer);
      timer = setTimeout(work, ms);
    };
    const drop = (): void => {
      clearTimeout(timer);
      if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    };
    const lose = (): void => {
      drop();
      this.#isLost = true;
      this.#publishSoon();
      // A browser does not say why a socket was refused, and the cause may be that the session has ended.
      void queries.invalidateQueries({ queryKey: sessionKey }, { cancelRefetch: false });
      after(reconnectMs, open);
    };
    const open = (): void => {
      this.#socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/api/watches`);
      after(3 * heartbeatMs, lose);
      this.#socket.onclose = lose;
      this.#socket.onopen = () => this.#entries.forEach((entry, key) => this.#request(entry, key));
      this.#socket.onmessage = ({ data }: MessageEvent<string>) => {
        after(3 * heartbeatMs, lose);
        this.#take(JSON.parse(data) as WatchMessage);
      };
    };
    open();
    return drop;
  }

  #start(key: string): Entry {
    const entry = { id: ++this.#lastId, holders: 0, watched: { total: 0 }, isChanged: false };
    this.#entries.set(key, entry);
    this.#request(entry, key);
    return entry;
  }

  #end(key: string, entry: Entry): void {
    this.#entries.delete(key);
    this.#request(entry, undefined);
    this.#publishSoon();
  }

  #request({ id }: Entry, key: string | undefined): void {
    const request: WatchRequest = { id, watch: key === undefined ? undefined : (JSON.parse(key) as Watch) };
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  #take(message: WatchMessage): void {
    if (this.#isLost) this.#publishSoon();
    this.#isLost = false;
    if (message.type === 'heartbeat') return;
    const entry = [...this.#entries.values()].find(({ id }) => id === message.id);
    if (!entry) return;
    if (message.type === 'failure') {
      if (!isOutage(message.code)) entry.byUid = undefined;
      entry.watched = { total: entry.watched.total, failure: message };
    } else {
      if (message.type === 'list')
        entry.byUid = new Map(message.objects.map((object) => [object.metadata.uid, object]));
      else if (message.object) entry.byUid?.set(message.uid, message.object);
      else entry.byUid?.delete(message.uid);
      entry.watched = { total: message.total };
    }
    entry.isChanged = true;
    this.#publishSoon();
  }

  /** Changes that arrive together are drawn once. */
  #publishSoon(): void {
    if (this.#isPublishing) return;
    this.#isPublishing = true;
    setTimeout(() => {
      this.#isPublishing = false;
      const entries = [...this.#entries];
      for (const [, entry] of entries.filter(([, { isChanged }]) => isChanged)) {
        entry.watched = { ...entry.watched, objects: entry.byUid && [...entry.byUid.values()] };
        entry.isChanged = false;
      }
      const failures = entries.flatMap(([, { watched }]) => watched.failure ?? []);
      this.#state = {
        byWatch: new Map(entries.map(([key, { watched }]) => [key, watched])),
        outage: this.#isLost
          ? "The console's server cannot be reached."
          : failures.find(({ code }) => isOutage(code))?.message,
      };
      for (const listener of this.#listeners) listener();
    });
  }
}
