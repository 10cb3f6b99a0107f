import { LRUCache } from 'lru-cache';
import type { Informer } from '../cache/informer.ts';
import type { Manager } from '../manager.ts';
import type { Run } from '../reconcile/contract.ts';
import type { Outcome } from '../reconcile/outcomes.ts';
import { isOutcome } from '../reconcile/steps.ts';
import { kinds } from '../resources/built-in.ts';
import { keyOf, type KubeObject, type ObjectRef } from '../resources/objects.ts';
import { SecretData, secretMissing } from './secret-data.ts';

type Reader = Pick<Run<KubeObject>, 'read' | 'client'>;

const keptBytes = 32 * 2 ** 20;

/** `kubectl apply` keeps a copy of the values in an annotation. */
function withoutValues({ apiVersion, kind, metadata }: KubeObject): KubeObject {
  const { name, namespace, uid, resourceVersion, creationTimestamp, labels } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion, creationTimestamp, labels } };
}

/**
 * Reads the Secrets that objects refer to. The arrival, change or deletion of one wakes the objects that read it.
 * Only names, labels and versions are watched. Values are fetched when a run asks, and kept until they change.
 *
 * Make one for each manager. It reads with the manager's rights, so the namespace is an argument of its own: pass the
 * object's, and no field of a spec can lead to another tenant's Secret.
 */
export class SecretReader {
  /** Every Secret, without its values and annotations. */
  readonly informer: Informer;
  readonly #fetched = new LRUCache<string, { secret: SecretData; resourceVersion: string }>({ maxSize: keptBytes });

  constructor(manager: Pick<Manager, 'informer' | 'needs'>, { namespace }: { namespace?: string } = {}) {
    this.informer = manager.informer<KubeObject>(kinds.Secret, { namespace, metadataOnly: true, trim: withoutValues });
    manager.needs(kinds.Secret, ['get'], { namespace });
    this.informer.onChange(({ object }) => this.#fetched.delete(keyOf(object.metadata)));
  }

  /** One key's value, trimmed as `SecretData.credential` does, or a `wait` that says what is missing. */
  async key(run: Reader, namespace: string, { name, key }: { name: string; key: string }): Promise<string | Outcome> {
    const secret = await this.get(run, namespace, name);
    return isOutcome(secret) ? secret : (secret.credential(key) ?? secretMissing(secret.ref, key));
  }

  /** The Secret, or a `wait`. The API server has the last word on its absence, since it may be newer than the cache. */
  async get(run: Reader, namespace: string, name: string): Promise<SecretData | Outcome> {
    const ref = { namespace, name };
    return (await this.#fetch(run, ref, run.read(this.informer, ref))) ?? secretMissing(ref);
  }

  /** For a Secret that is optional. Its absence costs no request, and so may be a moment out of date. */
  async find(run: Reader, namespace: string, name: string): Promise<SecretData | undefined> {
    const ref = { namespace, name };
    const watched = run.read(this.informer, ref);
    return watched && this.#fetch(run, ref, watched);
  }

  async #fetch({ client }: Reader, ref: ObjectRef, watched: KubeObject | undefined): Promise<SecretData | undefined> {
    const known = this.#fetched.get(keyOf(ref));
    if (known && known.resourceVersion === watched?.metadata.resourceVersion) return known.secret;
    const found = await client.find(kinds.Secret, ref);
    if (found === undefined) return undefined;
    const secret = new SecretData(found);
    const size = JSON.stringify(found.data ?? {}).length + keyOf(ref).length;
    this.#fetched.set(keyOf(ref), { secret, resourceVersion: found.metadata.resourceVersion }, { size });
    return secret;
  }
}
