import {
  keyOf,
  kinds,
  OutcomeError,
  stalled,
  type Informer,
  type Manager,
  type ObjectOf,
  type ObjectRef,
} from '@trimtab/reconcile-kit';
import { LRUCache } from 'lru-cache';
import type { ConfigRun } from '../api/config.ts';

type Secret = ObjectOf<typeof kinds.Secret>;

export const argoSecretType = 'argocd.argoproj.io/secret-type';

/** One version of a Secret. */
export class SecretData {
  readonly ref: ObjectRef;
  readonly version: string;
  readonly #data: Partial<Record<string, string>>;

  constructor({ metadata, data }: Pick<Secret, 'metadata' | 'data'>) {
    this.ref = { namespace: metadata.namespace, name: metadata.name };
    this.version = versionOf(metadata);
    this.#data = data ?? {};
  }

  exact(key: string): string | undefined {
    return Object.hasOwn(this.#data, key) ? Buffer.from(this.#data[key] ?? '', 'base64').toString() : undefined;
  }

  /** Without the line end that `echo` or an editor leaves on a credential. An empty one counts as missing. */
  credential(key: string): string | undefined {
    const text = this.exact(key)?.trim();
    return text === '' ? undefined : text;
  }

  requiredCredential(key: string): string {
    const text = this.credential(key);
    if (text !== undefined) return text;
    throw new OutcomeError(stalled('InvalidCredentials', `the Secret ${keyOf(this.ref)} has no key ${key}`));
  }
}

function versionOf({ uid, resourceVersion }: Secret['metadata']): string {
  return `${uid}@${resourceVersion}`;
}

/** Watches the names and versions of all Secrets, and fetches only those that a config uses. It checks no rights. */
export class SecretCache {
  readonly #versions: Informer<Secret>;
  readonly #fetched = new LRUCache<string, SecretData>({ max: 2000 });
  readonly #argoSecrets: (namespace: string) => Secret[];

  constructor(manager: Manager) {
    this.#versions = manager.informer(kinds.Secret, { metadataOnly: true, trim: withoutAnnotations });
    this.#argoSecrets = this.#versions.index(({ metadata }) =>
      metadata.labels?.[argoSecretType] === undefined ? [] : [metadata.namespace ?? ''],
    );
  }

  /** A change to the Secret, or its arrival, wakes the run's config. */
  async find(run: ConfigRun, ref: ObjectRef): Promise<SecretData | undefined> {
    const watched = run.read(this.#versions, ref);
    if (watched === undefined) return undefined;
    const known = this.#fetched.get(keyOf(ref));
    if (known?.version === versionOf(watched.metadata)) return known;
    const secret = await run.client.find(kinds.Secret, ref);
    const data = secret && new SecretData(secret);
    this.#fetched.set(keyOf(ref), data);
    return data;
  }

  /** Argo CD's Secrets of one type, by name. */
  async ofArgo(run: ConfigRun, namespace: string, type: string): Promise<SecretData[]> {
    const names = this.#argoSecrets(namespace)
      .filter(({ metadata }) => metadata.labels?.[argoSecretType] === type)
      .map(({ metadata }) => metadata.name);
    const secrets = await Promise.all(names.sort().map((name) => this.find(run, { namespace, name })));
    return secrets.filter((secret) => secret !== undefined);
  }
}

/** `kubectl apply` keeps a copy of the values in an annotation. */
function withoutAnnotations(secret: Secret): Secret {
  secret.metadata.annotations = undefined;
  return secret;
}
