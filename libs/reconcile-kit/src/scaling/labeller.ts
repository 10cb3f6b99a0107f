import type { Logger } from 'pino';
import type { Informer } from '../cache/informer.ts';
import { ownerKeyOf } from '../children/marks.ts';
import type { OwnedKind } from '../children/owned-kind.ts';
import type { KubeClient } from '../client/client.ts';
import { hasCode, messageOf } from '../client/errors.ts';
import { WorkQueue } from '../queue/work-queue.ts';
import { keyOf, refOf, type KubeObject, type ObjectRef } from '../resources/objects.ts';
import { matchesSelector, type LabelSelector } from '../resources/selectors.ts';
import { backoffMs } from '../time/backoff.ts';
import type { Clock } from '../time/clock.ts';
import type { Ownership } from './ownership.ts';
import type { PartitionLabel } from './partition-label.ts';

export interface LabellerParts<T> {
  label: PartitionLabel;
  ownership: Ownership;
  client: KubeClient;
  clock: Clock;
  log: Logger;
  shardKey: (object: T) => string;
  wake: (owner: ObjectRef) => void;
}

interface Suspect {
  owned: OwnedKind;
  child: KubeObject;
  /** It has left the watch, which looks the same for a deletion as for a label that now names another share. */
  vanished: boolean;
}

const concurrency = 8;
const retryBackoff = { firstMs: 250, longestMs: 60_000 };

/**
 * Gives objects and their children the label of their partition. A missing label is set by the shard that should have
 * the object, and a wrong one by the shard that it names, which alone sees it. All shards work out the same value and
 * guard the write by version, so it needs no permit.
 */
export class Labeller<T extends KubeObject> {
  readonly #owners: Informer<T>;
  readonly #ownerSelector: LabelSelector;
  readonly #parts: LabellerParts<T>;
  readonly #ownedKinds: OwnedKind[] = [];
  readonly #queue: WorkQueue;
  /** By the key of the owner, whose own label is looked at too. */
  readonly #due = new Map<string, Suspect[]>();
  readonly #passes = new Map<string, Promise<void>>();
  readonly #failures = new Map<string, number>();

  constructor(owners: Informer<T>, ownerSelector: LabelSelector, parts: LabellerParts<T>) {
    this.#owners = owners;
    this.#ownerSelector = ownerSelector;
    this.#parts = parts;
    this.#queue = new WorkQueue(({ key }) => this.settle(key), concurrency, parts.clock);
    owners.onChange(({ type, object }) => type !== 'deleted' && this.#noticeOwner(object));
    parts.ownership.onGranted(() => {
      for (const owner of owners.list()) this.#noticeOwner(owner);
      for (const owned of this.#ownedKinds) for (const child of owned.informer.list()) this.#noticeChild(owned, child);
    });
  }

  add(owned: OwnedKind): void {
    this.#ownedKinds.push(owned);
    owned.informer.onChange(({ type, object }) =>
      type === 'deleted' ? this.#noticeVanished(owned, object) : this.#noticeChild(owned, object),
    );
  }

  /** Does now what is due for a key, so that its run neither races these writes nor sees a deleted child. Never rejects. */
  async settle(key: string): Promise<void> {
    while (this.#passes.has(key)) await this.#passes.get(key);
    const suspects = this.#due.get(key);
    if (suspects === undefined) return;
    this.#due.delete(key);
    const pass = this.#pass(key, suspects).finally(() => this.#passes.delete(key));
    this.#passes.set(key, pass);
    await pass;
  }

  stop(): void {
    this.#queue.stop();
  }

  #noticeOwner(owner: T): void {
    if (this.#isOursToCorrect(owner, this.#partitionOf(owner))) this.#plan(keyOf(owner.metadata));
  }

  #noticeChild(owned: OwnedKind, child: KubeObject): void {
    const key = ownerKeyOf(child);
    if (key === undefined || !this.#owners.synced) return;
    const { label, ownership } = this.#parts;
    const owner = this.#owners.get(refOf(key));
    const isSuspect = owner
      ? this.#isOursToCorrect(child, this.#partitionOf(owner))
      : ownership.holdsPartition(label.of(child) ?? ownership.partitionOf(key));
    if (isSuspect) this.#plan(key, { owned, child, vanished: false });
  }

  #noticeVanished(owned: OwnedKind, child: KubeObject): void {
    const key = ownerKeyOf(child);
    if (key === undefined || !this.#owners.synced) return;
    // The owner may have been given a wrong label too, and be back before its child.
    const owner = this.#owners.get(refOf(key));
    const partition = owner ? this.#partitionOf(owner) : this.#parts.label.of(child);
    // A partition that is being drained counts, since runs on it go on.
    if (partition === undefined || !this.#parts.ownership.held.includes(partition)) return;
    owned.presume(child);
    this.#plan(key, { owned, child, vanished: true });
  }

  #plan(key: string, ...suspects: Suspect[]): void {
    this.#due.set(key, [...(this.#due.get(key) ?? []), ...suspects]);
    this.#queue.add(key, 'change');
  }

  /** The owner comes last, so that it never reaches a shard ahead of its children. */
  async #pass(key: string, suspects: Suspect[]): Promise<void> {
    const cached = this.#owners.get(refOf(key));
    let lookUp: Promise<T | undefined> | undefined = cached && Promise.resolve(cached);
    const findOwner = (): Promise<T | undefined> => (lookUp ??= this.#parts.client.find(this.#owners.kind, refOf(key)));
    const errors: unknown[] = [];
    const left: Suspect[] = [];
    for (const suspect of [...suspects, ...(cached ? this.#childrenOf(cached) : [])]) {
      await this.#correctChild(key, suspect, findOwner).catch((error: unknown) => {
        errors.push(error);
        if (suspects.includes(suspect)) left.push(suspect);
      });
    }
    if (cached && errors.length === 0) {
      await this.#correct(this.#owners, cached, this.#partitionOf(cached)).catch((error: unknown) =>
        errors.push(error),
      );
    }
    if (errors.length === 0) this.#failures.delete(key);
    else this.#retry(key, left, errors[0]);
  }

  #retry(key: string, suspects: Suspect[], error: unknown): void {
    const failures = (this.#failures.get(key) ?? 0) + 1;
    this.#failures.set(key, failures);
    this.#due.set(key, [...suspects, ...(this.#due.get(key) ?? [])]);
    this.#queue.addAfter(key, backoffMs(failures, retryBackoff), 'background');
    // A first failure is mostly a conflict with another writer.
    if (failures === 2)
      this.#parts.log.warn({ object: key, cause: messageOf(error) }, 'cannot label, and will keep trying');
  }

  #childrenOf({ metadata }: T): Suspect[] {
    return this.#ownedKinds.flatMap((owned) =>
      owned.childrenOf(metadata.uid).map((child) => ({ owned, child, vanished: false })),
    );
  }

  async #correctChild(key: string, suspect: Suspect, findOwner: () => Promise<T | undefined>): Promise<void> {
    const { client, label, ownership, wake } = this.#parts;
    const { owned, child: lastSeen, vanished } = suspect;
    const { informer } = owned;
    const found = vanished ? await client.find(informer.kind, lastSeen.metadata) : undefined;
    if (found) informer.remember(found);
    const child = informer.get(lastSeen.metadata) ?? found;
    if (child && ownerKeyOf(child) === key) {
      const owner = await findOwner();
      // A retained child outlives its owner, and then any one shard may have it.
      const partition = owner ? this.#partitionOf(owner) : (label.of(child) ?? ownership.partitionOf(key));
      // An owner that this controller does not select may be another operator's, and so are its children.
      const isOurs = !owner || matchesSelector(this.#ownerSelector, owner.metadata.labels);
      if (isOurs) await this.#correct(informer, child, partition);
    }
    if (!vanished) return;
    owned.stopPresuming(lastSeen);
    // After a failure, the run that the deletion woke was still shown the child.
    if (this.#failures.has(key)) wake(refOf(key));
  }

  async #correct<Other extends KubeObject>(informer: Informer<Other>, object: Other, partition: number): Promise<void> {
    const { client, label, log } = this.#parts;
    const labelled = label.of(object);
    if (labelled === partition) return;
    const { metadata } = object;
    const patch = { resourceVersion: metadata.resourceVersion, labels: { [label.name]: String(partition) } };
    try {
      informer.remember(await client.patch(informer.kind, metadata, { metadata: patch }));
    } catch (error) {
      if (!hasCode(error, 404, 409)) throw error;
      // Another shard may have been first. The cache gets its result now, as a presumed child is about to be dropped.
      const fresh = await client.find(informer.kind, metadata);
      if (fresh) informer.remember(fresh);
      if (fresh && label.of(fresh) !== partition) throw error;
      return;
    }
    if (labelled === undefined) return;
    const fields = { kind: informer.kind.kind, object: keyOf(metadata), label: label.name };
    log.warn(fields, 'corrected a partition label: leave this label out of manifests');
  }

  #isOursToCorrect(object: KubeObject, partition: number): boolean {
    const labelled = this.#parts.label.of(object);
    return labelled !== partition && this.#parts.ownership.holdsPartition(labelled ?? partition);
  }

  #partitionOf(owner: T): number {
    return this.#parts.ownership.partitionOf(this.#parts.shardKey(owner));
  }
}
