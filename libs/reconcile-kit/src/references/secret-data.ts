import { wait, type Outcome } from '../reconcile/outcomes.ts';
import { keyOf, type KubeObject, type ObjectRef } from '../resources/objects.ts';

/** What a run waits with for a Secret that does not exist, or, given a key, for a Secret that lacks it. */
export function secretMissing(ref: ObjectRef, key?: string): Outcome {
  const problem = key === undefined ? 'does not exist' : `has no key ${key}`;
  return wait('SecretNotFound', `the Secret ${keyOf(ref)} ${problem}`);
}

/** One version of a Secret. Its values are private fields, so logging it shows none. */
export class SecretData {
  readonly ref: ObjectRef;
  /** Differs whenever the Secret does, also after it was deleted and made again. */
  readonly version: string;
  readonly #encoded: ReadonlyMap<string, string>;

  constructor({ metadata, data }: Pick<KubeObject, 'metadata'> & { data?: Record<string, string> | undefined }) {
    this.ref = { namespace: metadata.namespace, name: metadata.name };
    this.version = `${metadata.uid}@${metadata.resourceVersion}`;
    this.#encoded = new Map(Object.entries(data ?? {}));
  }

  /** A key's value as it is stored. */
  text(key: string): string | undefined {
    const encoded = this.#encoded.get(key);
    return encoded === undefined ? undefined : Buffer.from(encoded, 'base64').toString();
  }

  /** Every key's value as it is stored. */
  texts(): Record<string, string> {
    return Object.fromEntries(this.#encoded.keys().map((key) => [key, this.text(key) ?? '']));
  }

  /** Without the line end that `echo` or an editor leaves on a credential. An empty one counts as missing. */
  credential(key: string): string | undefined {
    const text = this.text(key)?.trim();
    return text === '' ? undefined : text;
  }
}
