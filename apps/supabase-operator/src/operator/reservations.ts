import { hash } from 'node:crypto';
import { isConflict, keyOf, kinds, marks, ownerUidOf } from '@trimtab/reconcile-kit';
import type { Informer, KubeObject, Manager, ObjectOf, Run } from '@trimtab/reconcile-kit';

type Lease = ObjectOf<typeof kinds.Lease>;

/** As a label it names the controller, and as an annotation it holds the reserved name. */
const reservationMark = 'reconcile-kit/reservation';

/**
 * Names that only one object of a cluster-scoped kind may hold. Each is a Lease in the controller's namespace, which is
 * never renewed and never expires. Creating it is atomic, so of all who ask at once, on any replica, one gets the name.
 */
export class Reservations<T extends KubeObject> {
  readonly leases: Informer<Lease>;
  readonly #manager: Manager;
  readonly #owners: Informer<T>;
  readonly #heldBy: (ownerUid: string) => Lease[];
  /** Leases that we deleted, and that the cache may still show. */
  readonly #deleted = new WeakSet<Lease>();

  constructor(manager: Manager, owners: Informer<T>) {
    const labelSelector = { matchLabels: { [reservationMark]: manager.name } };
    this.leases = manager.informer(kinds.Lease, { namespace: manager.namespace, labelSelector });
    this.#manager = manager;
    this.#owners = owners;
    this.#heldBy = this.leases.index((lease) => [ownerUidOf(lease) ?? '']);
  }

  /** A name may be any text. Its Lease is called after it for people, and after its hash to be unique. */
  leaseOf(name: string): { namespace: string; name: string } {
    const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
    const readable = [this.#manager.name, ...words].join('-').slice(0, 200);
    return { namespace: this.#manager.namespace, name: `${readable}-${hash('sha256', name).slice(0, 16)}` };
  }

  /** The name's Lease, from the cache. Its next change wakes the run's object. */
  read(run: Run<T>, name: string): Lease | undefined {
    const lease = run.read(this.leases, this.leaseOf(name));
    return lease && this.#deleted.has(lease) ? undefined : lease;
  }

  /** Takes the name if it is free. Returns the other object that holds it, or nothing if `owner` does. */
  async reserve(run: Run<T>, owner: T, name: string): Promise<T | undefined> {
    let lease = this.read(run, name) ?? (await this.#create(run, owner, name));
    while (ownerUidOf(lease) !== owner.metadata.uid) {
      const holder = await this.#holderOf(run, lease);
      if (holder) return holder;
      await this.#delete(run, lease);
      lease = await this.#create(run, owner, name);
    }
    return undefined;
  }

  /** Gives up those of the owner's names that `isUnused` picks. */
  async release(run: Run<T>, owner: T, isUnused: (name: string) => boolean): Promise<void> {
    const unused = this.#heldBy(owner.metadata.uid).filter(
      (lease) => !this.#deleted.has(lease) && isUnused(lease.metadata.annotations?.[reservationMark] ?? ''),
    );
    await Promise.all(unused.map((lease) => this.#delete(run, lease)));
  }

  /** Returns the Lease that then exists, whoever made it. */
  async #create({ client }: Run<T>, { apiVersion, kind, metadata }: T, name: string): Promise<Lease> {
    const manifest = {
      metadata: {
        ...this.leaseOf(name),
        labels: { [reservationMark]: this.#manager.name },
        annotations: { [reservationMark]: name, [marks.ownerUid]: metadata.uid },
        ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }],
      },
      spec: { holderIdentity: keyOf(metadata) },
    };
    const lease = await client.create(kinds.Lease, manifest).catch((error: unknown) => {
      if (!isConflict(error)) throw error;
      return client.get(kinds.Lease, manifest.metadata);
    });
    this.leases.remember(lease);
    return lease;
  }

  /** A holder can vanish without its clean-up. A cache may merely not know it yet, so the API server has the last word. */
  async #holderOf({ client }: Run<T>, lease: Lease): Promise<T | undefined> {
    const ref = { name: lease.spec?.holderIdentity ?? '' };
    const ifHolder = (object: T | undefined): T | undefined =>
      object?.metadata.uid === ownerUidOf(lease) ? object : undefined;
    return ifHolder(this.#owners.get(ref)) ?? ifHolder(await client.find(this.#owners.kind, ref));
  }

  async #delete({ client }: Run<T>, lease: Lease): Promise<void> {
    await client.delete(kinds.Lease, lease.metadata, { uid: lease.metadata.uid }).catch((error: unknown) => {
      // The name has a new Lease, so this one is gone.
      if (!isConflict(error)) throw error;
    });
    this.#deleted.add(lease);
  }
}
