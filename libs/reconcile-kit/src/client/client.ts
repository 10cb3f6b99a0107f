import type { Kind, KindNames } from '../resources/kind.ts';
import type { KubeObject, ManifestMetadata, ObjectRef } from '../resources/objects.ts';
import { formatSelector, type LabelSelector } from '../resources/selectors.ts';
import type { Clock } from '../time/clock.ts';
import { deadline } from '../time/waiting.ts';
import { Connections, type Lane } from './connections.ts';
import { CredentialSource, type Credentials } from './credentials.ts';
import { hasCode, isNotFound, type KubeError } from './errors.ts';
import { buffered, streamed, type Exchange } from './exchanges.ts';
import { collectionPath, objectPath, withQuery, type Query } from './paths.ts';
import { proxyFromEnvironment } from './proxy.ts';
import { describeRequest, Transport, type ApiRequest } from './transport.ts';
import { readWatchEvents, type WatchEvent } from './watch-stream.ts';

export interface ClientOptions {
  /** The field manager of writes, and the user agent. */
  name: string;
  /** A path, or several as in `KUBECONFIG`. Default: `KUBECONFIG`, else the pod's account, else `~/.kube/config`. */
  kubeconfig?: string | undefined;
}

export interface TokenOptions extends Pick<ClientOptions, 'name'> {
  /** The API server's URL. */
  server: string;
  /** The certificates to trust, as PEM. Default: the system's. */
  ca?: string | undefined;
  /** Gives the bearer token. It is asked again every 10 s, and when the API server rejects the token. */
  token: () => Promise<string>;
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** The deadline of each call, retries included. Default 30 s. */
  timeoutMs?: number;
  /** Measures that deadline. Default: real time. */
  clock?: Clock;
  lane?: Lane;
  /** Runs just before each request leaves, and may throw or abort `signal` to stop it. */
  guard?: () => void;
  /** Sees each 403 before the call rejects with it. */
  onForbidden?: (error: KubeError) => void;
}

export interface Selection {
  /** Default: all namespaces. */
  namespace?: string | undefined;
  labelSelector?: LabelSelector | undefined;
  fieldSelector?: string | undefined;
  /** The server sends only `metadata`. */
  metadataOnly?: boolean | undefined;
}

export interface DeleteOptions {
  /** Deletes only this incarnation of the name. */
  uid?: string;
  resourceVersion?: string;
  /** Default `Background`. */
  propagation?: 'Background' | 'Foreground' | 'Orphan';
}

interface Page<T> {
  items: T[] | null;
  metadata: { resourceVersion: string; continue?: string };
}

type Named = { metadata: ManifestMetadata };

const pageSize = 500;
/** An idle watch carries no heartbeat. Having the server end each one this soon is what reveals a silent link. */
const watchSeconds = 20;
const watchGraceMs = 5000;

function metadataAs(kind: string): string {
  return `application/json;as=${kind};g=meta.k8s.io;v=v1`;
}

/** List items come with no kind, and metadata-only objects with another one. */
function labelled<T extends KubeObject>(object: T, kind: KindNames): T {
  object.apiVersion = kind.apiVersion;
  object.kind = kind.kind;
  return object;
}

function selectionPath(kind: KindNames, { namespace, labelSelector, fieldSelector }: Selection, query: Query): string {
  const selectors = { labelSelector: labelSelector && formatSelector(labelSelector), fieldSelector };
  return withQuery(collectionPath(kind, namespace), { ...selectors, ...query });
}

/** Plain JSON over pooled connections. Every read goes to the API server; informers are the cache. */
export class KubeClient {
  readonly #transport: Transport;
  readonly #name: string;
  readonly #call: CallOptions;

  private constructor(transport: Transport, name: string, call: CallOptions) {
    this.#transport = transport;
    this.#name = name;
    this.#call = call;
  }

  /** Throws if there is no usable configuration. Connections open on first use. */
  static connect({ name, kubeconfig = process.env.KUBECONFIG }: ClientOptions): KubeClient {
    return new KubeClient(new Transport(new Connections(new CredentialSource(kubeconfig)), name), name, {});
  }

  /** A client that acts as someone else. It reads no kubeconfig and no service account, so it has no other credential. */
  static withToken({ name, server, ca, token }: TokenOptions): KubeClient {
    const url = new URL(server);
    const read = async (): Promise<Credentials> => ({
      server: url,
      proxyUrl: proxyFromEnvironment(url, process.env),
      tls: { ca },
      headers: { authorization: `Bearer ${await token()}` },
    });
    return new KubeClient(new Transport(new Connections({ read }), name), name, {});
  }

  /** A client with no cluster, whose every call fails. */
  static offline(): KubeClient {
    const source = { read: () => Promise.reject(new Error('this client is offline')) };
    return new KubeClient(new Transport(new Connections(source), 'offline'), 'offline', {});
  }

  /** A client on the same connections, whose calls use these options. */
  with(options: CallOptions): KubeClient {
    return new KubeClient(this.#transport, this.#name, { ...this.#call, ...options });
  }

  async get<T extends KubeObject>(kind: Kind<T>, ref: ObjectRef): Promise<T> {
    return this.json({ method: 'GET', path: objectPath(kind, ref) });
  }

  /** As `get`, but `undefined` if there is no such object. */
  async find<T extends KubeObject>(kind: Kind<T>, ref: ObjectRef): Promise<T | undefined> {
    try {
      return await this.get(kind, ref);
    } catch (error) {
      if (isNotFound(error)) return undefined;
      throw error;
    }
  }

  /** All pages, or an error: never a part. */
  async list<T extends KubeObject>(kind: Kind<T>, selection: Selection = {}): Promise<T[]> {
    const items: T[] = [];
    await this.listPages(kind, selection, (page) => items.push(...page));
    return items;
  }

  /** Hands over each page of one consistent snapshot, and returns the version to watch from. */
  async listPages<T extends KubeObject>(
    kind: Kind<T>,
    selection: Selection,
    onPage: (items: T[]) => void,
  ): Promise<string> {
    const accept = selection.metadataOnly ? metadataAs('PartialObjectMetadataList') : undefined;
    let page: Page<T> | undefined;
    do {
      const path = selectionPath(kind, selection, { limit: pageSize, continue: page?.metadata.continue });
      page = await this.json<Page<T>>({ method: 'GET', path, accept });
      onPage((page.items ?? []).map((item) => labelled(item, kind)));
    } while (page.metadata.continue);
    return page.metadata.resourceVersion;
  }

  /** One watch, of about 20 s. It rejects on any failure, a silent link included. */
  async watch<T extends KubeObject>(
    kind: Kind<T>,
    selection: Selection & { resourceVersion: string; onOpen?: () => void },
    onEvent: (event: WatchEvent<T>) => void,
  ): Promise<void> {
    const { resourceVersion, metadataOnly } = selection;
    const query = { watch: true, resourceVersion, allowWatchBookmarks: true, timeoutSeconds: watchSeconds };
    const accept = metadataOnly ? metadataAs('PartialObjectMetadata') : undefined;
    const request: ApiRequest = { method: 'GET', path: selectionPath(kind, selection, query), accept };
    await this.with({ lane: 'watch', timeoutMs: watchSeconds * 1000 + watchGraceMs }).#send(
      request,
      streamed,
      (body) => {
        selection.onOpen?.();
        return readWatchEvents<T>(body, describeRequest(request), ({ type, object }) =>
          onEvent({ type, object: labelled(object, kind) }),
        );
      },
    );
  }

  /** A manifest may give `metadata.generateName`, with an empty `name`. */
  async create<T extends KubeObject, M extends Named>(kind: Kind<T, M>, manifest: NoInfer<M>): Promise<T> {
    return this.#write('POST', collectionPath(kind, manifest.metadata.namespace), kind, manifest);
  }

  /** Refused with a conflict unless `metadata.resourceVersion` is still current. */
  async replace<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>, subresource?: 'status'): Promise<T> {
    return this.#write('PUT', objectPath(kind, object.metadata, subresource), kind, object);
  }

  /** Server-side apply. It takes over fields from other managers, as a controller should. */
  async apply<T extends KubeObject, M extends Named>(kind: Kind<T, M>, manifest: NoInfer<M>): Promise<T> {
    const query = { ...this.#writeQuery, force: true };
    return this.json({
      method: 'PATCH',
      path: withQuery(objectPath(kind, manifest.metadata), query),
      contentType: 'application/apply-patch+yaml',
      body: { ...manifest, apiVersion: kind.apiVersion, kind: kind.kind },
    });
  }

  /** A list is a JSON Patch and an object a merge patch. Either is guarded if it sets `metadata.resourceVersion`. */
  async patch<T extends KubeObject>(kind: Kind<T>, ref: ObjectRef, patch: object, subresource?: string): Promise<T> {
    return this.json({
      method: 'PATCH',
      path: withQuery(objectPath(kind, ref, subresource), this.#writeQuery),
      contentType: Array.isArray(patch) ? 'application/json-patch+json' : 'application/merge-patch+json',
      body: patch,
    });
  }

  /** Returns false if the object was already gone. */
  async delete(kind: KindNames, ref: ObjectRef, options: DeleteOptions = {}): Promise<boolean> {
    const { uid, resourceVersion, propagation = 'Background' } = options;
    const body = { propagationPolicy: propagation, preconditions: { uid, resourceVersion } };
    try {
      await this.text({ method: 'DELETE', path: objectPath(kind, ref), body });
      return true;
    } catch (error) {
      if (isNotFound(error)) return false;
      throw error;
    }
  }

  /** Any other call, such as a token request. Build its path with `objectPath`. */
  json<T>(request: ApiRequest): Promise<T> {
    return this.#send(request, buffered, (text) => JSON.parse(text) as T);
  }

  /** Any other call whose answer is text, such as a pod's log. */
  text(request: ApiRequest): Promise<string> {
    return this.#send(request, buffered, (text) => text);
  }

  /** Ends all connections, also those of clients made by `with`. */
  close(): Promise<void> {
    return this.#transport.close();
  }

  /**
   * By default the API server parses a body a second time, only to put warnings in a header that this client never
   * reads. What it stores and what it refuses are the same without that.
   */
  get #writeQuery(): Query {
    return { fieldManager: this.#name, fieldValidation: 'Ignore' };
  }

  #write<T>(method: 'POST' | 'PUT', path: string, kind: KindNames, object: object): Promise<T> {
    const body = { ...object, apiVersion: kind.apiVersion, kind: kind.kind };
    return this.json({ method, path: withQuery(path, this.#writeQuery), body });
  }

  async #send<Body, T>(
    request: ApiRequest,
    exchange: Exchange<Body>,
    consume: (body: Body) => T | Promise<T>,
  ): Promise<T> {
    const { timeoutMs = 30_000, clock, lane = 'call', guard } = this.#call;
    const { signal, clear } = deadline(timeoutMs, describeRequest(request), this.#call.signal, clock);
    try {
      const givesUpAt = performance.now() + timeoutMs;
      return await this.#transport.send(request, { lane, signal, guard, givesUpAt }, exchange, consume);
    } catch (error) {
      if (hasCode(error, 403)) this.#call.onForbidden?.(error);
      throw error;
    } finally {
      clear();
    }
  }
}
