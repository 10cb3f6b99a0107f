import { hash } from 'node:crypto';
import type { Informer } from '../cache/informer.ts';
import { marks, ownerUidOf } from '../children/marks.ts';
import { isConflict } from '../client/errors.ts';
import type { Manager } from '../manager.ts';
import type { Run } from '../reconcile/contract.ts';
import { kinds } from '../resources/built-in.ts';
import { qualifiedPlural, type ObjectOf } from '../resources/kind.ts';
import { keyOf, refOf, type KubeObject } from '../resources/objects.ts';

type Lease = ObjectOf<typeof kinds.Lease>;

/** As a label it names the controller, and as an annotation it holds the reserved name. */
const reservationMark = 'reconcile-kit/reservation';

/**
 * Names that only one object of a kind may hold. Each is a Lease in the manager's namespace, which is never renewed and
 * never expires. Creating it is atomic, so of all who ask at once, on any replica, one gets the name.
 *
 * The name of a holder that is gone passes to the next who asks. Kubernetes collects a Lease only if its holder is
 * cluster-scoped or in the manager's namespace, so other holders should `release` their names in a finalizer.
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
    manager.needs(kinds.Lease, ['get', 'create', 'delete'], { namespace: manager.namespace, check: 'whenRefused' });
    this.#manager = manager;
    this.#owners = owners;
    this.#heldBy = this.leases.index((lease) => [ownerUidOf(lease) ?? '']);
  }

  /** A name may be any text. Its Lease is called after it for people, and after its hash to be unique. */
  leaseOf(name: string): { namespace: string; name: string } {
    const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
    const readable = [this.#manager.name, ...words].join('-').slice(0, 200);
    const digest = hash('sha256', `${qualifiedPlural(this.#owners.kind)}/${name}`).slice(0, 16);
    return { namespace: this.#manager.namespace, name: `${readable}-${digest}` };
  }

  /** The name's Lease, from the cache. Its next change wakes the run's object. */
  read(run: Run<T>, name: string): Lease | undefined {
    const lease = run.read(this.leases, this.leaseOf(name));
    return lease && this.#deleted.has(lease) ? undefined : lease;
  }

  /** Takes the name if it is free. Returns the other object that holds it, or nothing if `owner` does. Its release wakes `owner`. */
  async reserve(run: Run<T>, owner: T, name: string): Promise<T | undefined> {
    let lease = this.read(run, name) ?? (await this.#create(run, owner, name));
    while (lease === undefined || ownerUidOf(lease) !== owner.metadata.uid) {
      const holder = lease && (await this.#holderOf(run, lease));
      if (holder) return holder;
      if (lease) await this.#delete(run, lease);
      lease = await this.#create(run, owner, name);
    }
    return undefined;
  }

  /** Gives up the owner's names, or those that `isUnused` picks. */
  async release(run: Run<T>, owner: T, isUnused: (name: string) => boolean = () => true): Promise<void> {
    const unused = this.#heldBy(owner.metadata.uid).filter(
      (lease) => !this.#deleted.has(lease) && isUnused(lease.metadata.annotations?.[reservationMark] ?? ''),
    );
    await Promise.all(unused.map((lease) => this.#delete(run, lease)));
  }

  /** Returns the Lease that then exists, whoever made it, or nothing if another's has come and gone. */
  async #create({ client }: Run<T>, { apiVersion, kind, metadata }: T, name: string): Promise<Lease | undefined> {
    // Kubernetes takes an owner in another namespace for gone, and would delete the Lease at once.
    const mayOwn = metadata.namespace === undefined || metadata.namespace === this.#manager.namespace;
    const manifest = {
      metadata: {
        ...this.leaseOf(name),
        labels: { [reservationMark]: this.#manager.name },
        annotations: { [reservationMark]: name, [marks.ownerUid]: metadata.uid },
        ownerReferences: mayOwn ? [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }] : undefined,
      },
      spec: { holderIdentity: keyOf(metadata) },
    };
    const lease = await client.create(kinds.Lease, manifest).catch((error: unknown) => {
      if (!isConflict(error)) throw error;
      return client.find(kinds.Lease, manifest.metadata);
    });
    if (lease) this.leases.remember(lease);
    return lease;
  }

  /** A holder can vanish without its clean-up. A cache may merely not know it yet, so the API server has the last word. */
  async #holderOf(run: Run<T>, lease: Lease): Promise<T | undefined> {
    const ref = refOf(lease.spec?.holderIdentity ?? '');
    const ifHolder = (object: T | undefined): T | undefined =>
      object?.metadata.uid === ownerUidOf(lease) ? object : undefined;
    // A Lease with no owner reference outlives its holder, so only the holder's own end can wake those who wait.
    const cached = lease.metadata.ownerReferences ? this.#owners.get(ref) : run.read(this.#owners, ref);
    return ifHolder(cached) ?? ifHolder(await run.client.find(this.#owners.kind, ref));
  }

  async #delete({ client }: Run<T>, lease: Lease): Promise<void> {
    await client.delete(kinds.Lease, lease.metadata, { uid: lease.metadata.uid }).catch((error: unknown) => {
      // The name has a new Lease, so this one is gone.
      if (!isConflict(error)) throw error;
    });
    this.#deleted.add(lease);
  }
}
