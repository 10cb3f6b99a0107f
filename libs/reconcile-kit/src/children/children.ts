import type { KubeClient } from '../client/client.ts';
import { isConflict } from '../client/errors.ts';
import { OutcomeError, retry } from '../reconcile/outcomes.ts';
import { qualifiedPlural, type Kind } from '../resources/kind.ts';
import { keyOf, type KubeObject, type ManifestMetadata, type ObjectRef } from '../resources/objects.ts';
import { fieldsDigest, fulfils } from './drift.ts';
import { markedMetadata, marks, ownerUidOf } from './marks.ts';
import type { OwnedKind } from './owned-kind.ts';

export type Named = { metadata: ManifestMetadata };

export interface ApplyOptions<T> {
  /**
   * Marks the child but gives it no owner reference, so that only an explicit `remove` deletes it. Use it for whatever
   * holds data. A namespaced owner needs it for a child outside its namespace.
   */
  retain?: boolean;
  /** Asked about an object that has the child's name and is not ours. True takes it over. Default: never. */
  adopt?: (existing: T) => boolean;
  /**
   * The manifest may be a copy of the child as it once was, with the API server's defaults and the annotation
   * `marks.fields`. That annotation is then kept, so nothing is written unless the child differs from the copy.
   */
  mayBeCopy?: boolean;
}

type Marking = Required<Pick<ApplyOptions<unknown>, 'retain' | 'mayBeCopy'>>;

/** An object of the child's name exists and belongs to someone else. Uncaught, it is a `retry` outcome. */
export class NotOursError extends OutcomeError {
  override readonly name = 'NotOursError';
  readonly existing: KubeObject;

  constructor(existing: KubeObject, owner: KubeObject) {
    const child = `${existing.kind} ${keyOf(existing.metadata)}`;
    super(
      retry('NameTaken', `${child} exists and does not belong to this ${owner.kind}. Remove it, or use another name.`),
    );
    this.existing = existing;
  }
}

/** No object has this version, so an apply that names it creates a missing object and conflicts with any other. */
const onlyIfMissing = '1';
const attempts = 5;

/** The children of one object during one run. */
export class Children {
  readonly #owner: KubeObject;
  readonly #client: KubeClient;
  readonly #ownedKinds: ReadonlyMap<string, OwnedKind>;
  readonly #onWritten: (object: KubeObject) => void;
  readonly #wanted = new Set<string>();

  constructor(
    owner: KubeObject,
    client: KubeClient,
    ownedKinds: ReadonlyMap<string, OwnedKind>,
    onWritten: (object: KubeObject) => void,
  ) {
    this.#owner = owner;
    this.#client = client;
    this.#ownedKinds = ownedKinds;
    this.#onWritten = onWritten;
  }

  list<T extends KubeObject>(kind: Kind<T>): T[] {
    return this.#owned(kind).childrenOf(this.#owner.metadata.uid);
  }

  get<T extends KubeObject>(kind: Kind<T>, ref: ObjectRef): T | undefined {
    return this.#owned(kind).childOf(this.#owner.metadata.uid, this.#placed(kind, ref));
  }

  async apply<T extends KubeObject>(
    kind: Kind<T, Named>,
    manifest: Named,
    { retain = false, adopt, mayBeCopy = false, once = false }: ApplyOptions<T> & { once?: boolean },
  ): Promise<T> {
    const owned = this.#owned(kind);
    const { label } = owned;
    // A manifest may have copied that label from another object.
    let wanted = this.#marked(kind, label ? withLabel(manifest, label.name) : manifest, { retain, mayBeCopy });
    let live = owned.trustedCopy(wanted.metadata);
    for (let attempt = 1; ; attempt += 1) {
      if (live && !this.#isOurs(live) && !adopt?.(live)) throw new NotOursError(live, this.#owner);
      if (live && once) wanted = keepingContent(wanted, live);
      if (live && !owned.needsApply(live, wanted)) return this.#keep(live);
      try {
        // With the uid, an update that arrives after the child's deletion fails, and does not bring it back.
        const { uid, resourceVersion = onlyIfMissing } = live?.metadata ?? {};
        const guarded = { ...wanted, metadata: { ...wanted.metadata, uid, resourceVersion } };
        const sent = label ? withLabel(guarded, label.name, label.valueFor(this.#owner)) : guarded;
        const applied = await this.#client.apply(kind, sent);
        this.#onWritten(applied);
        owned.noteApplied(applied, wanted);
        return this.#keep(applied);
      } catch (error) {
        if (!isConflict(error) || attempt === attempts) throw error;
        live = await this.#client.find(kind, wanted.metadata);
        if (live) owned.informer.remember(live);
      }
    }
  }

  /** Returns whether the child is gone. It asks the API server, since a finalizer is lifted on this answer. */
  async remove(kind: Kind, ref: ObjectRef): Promise<boolean> {
    const placed = this.#placed(kind, ref);
    const live = await this.#client.find(kind, placed);
    if (live === undefined || !this.#isOurs(live)) return true;
    if (live.metadata.deletionTimestamp) return false;
    await this.#delete(kind, live);
    return (await this.#client.find(kind, placed))?.metadata.uid !== live.metadata.uid;
  }

  async prune(kind: Kind): Promise<void> {
    const unwanted = this.list(kind).filter(({ metadata }) => {
      const isRetained = !metadata.ownerReferences?.some(({ uid }) => uid === this.#owner.metadata.uid);
      return !isRetained && !metadata.deletionTimestamp && !this.#wanted.has(metadata.uid);
    });
    await Promise.all(unwanted.map((child) => this.#delete(kind, child)));
  }

  async #delete(kind: Kind, child: KubeObject): Promise<void> {
    await this.#client.delete(kind, child.metadata, { uid: child.metadata.uid });
    this.#ownedKinds.get(qualifiedPlural(kind))?.noteDeleted(child);
  }

  #keep<T extends KubeObject>(child: T): T {
    this.#wanted.add(child.metadata.uid);
    return child;
  }

  #isOurs(object: KubeObject): boolean {
    return ownerUidOf(object) === this.#owner.metadata.uid;
  }

  #owned<T extends KubeObject>(kind: Kind<T>): OwnedKind<T> {
    const owned = this.#ownedKinds.get(qualifiedPlural(kind));
    if (owned === undefined) throw new Error(`add ${kind.kind} to the controller's \`owns\``);
    return owned as unknown as OwnedKind<T>;
  }

  #placed<Ref extends ObjectRef>(kind: Kind, ref: Ref): Ref {
    return { ...ref, namespace: kind.namespaced ? (ref.namespace ?? this.#owner.metadata.namespace) : undefined };
  }

  #marked(kind: Kind, manifest: Named, options: Marking): Named {
    const placed = this.#placed(kind, manifest.metadata);
    const { namespace } = this.#owner.metadata;
    if (!options.retain && namespace !== undefined && placed.namespace !== namespace) {
      throw new Error(`${kind.kind} ${keyOf(placed)} is outside its owner's namespace, so it needs \`retain\``);
    }
    return withMarks({ ...manifest, metadata: placed }, this.#owner, options);
  }
}

/** With no value, the label is taken out. */
function withLabel(manifest: Named, name: string, value?: string): Named {
  const others = Object.entries(manifest.metadata.labels ?? {}).filter(([other]) => other !== name);
  const labels = Object.fromEntries(value === undefined ? others : [...others, [name, value]]);
  return { ...manifest, metadata: { ...manifest.metadata, labels } };
}

function withMarks(manifest: Named, owner: KubeObject, { retain, mayBeCopy }: Marking): Named {
  const marked = { ...encodeStringData(manifest), metadata: markedMetadata(manifest.metadata, owner, retain) };
  const copied = mayBeCopy ? manifest.metadata.annotations?.[marks.fields] : undefined;
  marked.metadata.annotations = { ...marked.metadata.annotations, [marks.fields]: copied ?? fieldsDigest(marked) };
  return marked;
}

/** Whether applying `manifest` would change nothing in the child that `copy` was taken from. See `mayBeCopy`. */
export function isCopyOf(copy: Named, manifest: Named, owner: KubeObject): boolean {
  const options = { retain: false, mayBeCopy: true };
  return fulfils(withMarks(copy, owner, options), withMarks(manifest, owner, options));
}

/** A Secret's `stringData` is never read back, so it could be neither compared nor removed. */
function encodeStringData(manifest: Named & { data?: object; stringData?: Record<string, string> }): Named {
  const { stringData, ...rest } = manifest;
  if (stringData === undefined) return manifest;
  const encoded = Object.entries(stringData).map(
    ([name, text]) => [name, Buffer.from(text).toString('base64')] as const,
  );
  return { ...rest, data: { ...rest.data, ...Object.fromEntries(encoded) } } as Named;
}

/** The manifest with each of its top-level fields as the object has it now, so that only its marks can differ. */
function keepingContent(manifest: Named, live: KubeObject): Named {
  const kept = Object.entries(live).filter(([name]) => Object.hasOwn(manifest, name));
  return { ...Object.fromEntries(kept), metadata: manifest.metadata };
}
