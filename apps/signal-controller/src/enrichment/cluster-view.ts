import {
  hasCode,
  type Kind,
  type KindNames,
  type KubeClient,
  type KubeObject,
  type ObjectRef,
} from '@trimtab/reconcile-kit';
import type { KindCatalog } from './kind-catalog.ts';
import type { Share } from './shared-reads.ts';

type Metadata = KubeObject['metadata'];
export type Marks = Pick<Metadata, 'labels' | 'annotations'>;

/** The little that is kept of any object. */
export interface ObjectSummary extends Pick<Metadata, 'name' | 'namespace' | 'uid'>, Marks {
  kind: string;
  controller: NonNullable<Metadata['ownerReferences']>[number] | undefined;
  /** The labels and annotations of its pods, if it is one or has a template for them. */
  pods: Marks | undefined;
}

interface Templated {
  spec?: { template?: { metadata?: Marks }; jobTemplate?: Templated };
}

function summarize({ kind, metadata, spec }: KubeObject & Templated): ObjectSummary {
  const { name, namespace, uid, labels, ownerReferences } = metadata;
  // That one is a copy of the whole manifest, with any value in it.
  const { 'kubectl.kubernetes.io/last-applied-configuration': _manifest, ...annotations } = metadata.annotations ?? {};
  const pods = kind === 'Pod' ? { labels, annotations } : (spec?.jobTemplate?.spec ?? spec)?.template?.metadata;
  return {
    kind,
    name,
    namespace,
    uid,
    labels,
    annotations,
    pods,
    controller: ownerReferences?.find(({ controller }) => controller),
  };
}

const isName = (text: string | undefined): boolean => text !== undefined && !/^\.{0,2}$|[/%\p{C}]/u.test(text);

/** The cluster as one signal sees it: read from the API server, and never before the signal arrived. */
export class ClusterView {
  readonly #client: KubeClient;
  readonly #catalog: KindCatalog;
  readonly #share: Share;

  constructor(client: KubeClient, catalog: KindCatalog, share: Share) {
    this.#client = client;
    this.#catalog = catalog;
    this.#share = share;
  }

  kindNamed(kind: string, apiVersion?: string): Promise<KindNames | undefined> {
    return this.#catalog.find(this.#share, kind, apiVersion);
  }

  /** `undefined` if there is no such object, or can be none of that name. A Secret is never read. */
  async find(kind: KindNames, { name, namespace }: ObjectRef): Promise<ObjectSummary | undefined> {
    const isSecret = kind.apiVersion === 'v1' && kind.kind === 'Secret';
    if (isSecret || !isName(name) || (kind.namespaced && !isName(namespace))) return undefined;
    return this.#share(JSON.stringify([kind.apiVersion, kind.plural, namespace, name]), () =>
      this.#client.get(kind, { name, namespace }).then(summarize, (error: unknown) => {
        if (hasCode(error, 400, 404, 405)) return undefined;
        throw error;
      }),
    );
  }

  /** `undefined` if they cannot be listed, which is not the same as none. */
  list<T extends KubeObject>(kind: Kind<T>, namespace: string, metadataOnly = false): Promise<T[] | undefined> {
    const key = JSON.stringify([kind.plural, namespace, metadataOnly]);
    return this.#share(key, () => this.#client.list(kind, { namespace, metadataOnly })).catch(() => undefined);
  }
}
