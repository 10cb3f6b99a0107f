import type { Informer, InformerOptions } from '../cache/informer.ts';
import { OwnedKind } from '../children/owned-kind.ts';
import type { Selection } from '../client/client.ts';
import type { Kind } from '../resources/kind.ts';
import type { KubeObject } from '../resources/objects.ts';
import { Labeller, type LabellerParts } from './labeller.ts';
import type { PartitionLabel } from './partition-label.ts';

export interface ShardCacheParts<T extends KubeObject> extends LabellerParts<T> {
  informer: <Other extends KubeObject>(kind: Kind<Other>, options: InformerOptions<Other>) => Informer<Other>;
}

/** The caches of a controller with `shardCache`, which follow this replica's share. */
export class ShardCache<T extends KubeObject> {
  readonly informer: Informer<T>;
  readonly label: PartitionLabel;
  readonly labeller: Labeller<T>;
  readonly #parts: ShardCacheParts<T>;
  readonly #informers: Pick<Informer, 'refresh'>[] = [];
  #partitions: ReadonlySet<number> = new Set();

  constructor(kind: Kind<T>, selection: Selection, parts: ShardCacheParts<T>) {
    this.#parts = parts;
    this.label = parts.label;
    // The watch also brings other shards' objects that have no label yet. One with a wrong label is kept, to correct it.
    this.informer = this.#follow(kind, selection, (object) => this.label.of(object) ?? this.#partitionOf(object));
    this.labeller = new Labeller(this.informer, selection.labelSelector ?? {}, parts);
    // A list made after the grant has every write of the partitions' last holder.
    parts.ownership.beforeWork(async (held) => {
      this.#partitions = new Set(held);
      await Promise.all(this.#informers.map((informer) => informer.refresh()));
    });
  }

  /** Every child with no label is kept until it has one, since only its owner tells where it belongs. */
  own(kind: Kind, selection: Selection): OwnedKind {
    const owned = new OwnedKind(this.#follow(kind, selection), {
      name: this.label.name,
      // Children are applied only for the controller's own objects.
      valueFor: (owner) => String(this.#partitionOf(owner as T)),
    });
    this.labeller.add(owned);
    return owned;
  }

  #partitionOf(object: T): number {
    return this.#parts.ownership.partitionOf(this.#parts.shardKey(object));
  }

  #follow<Other extends KubeObject>(
    kind: Kind<Other>,
    { namespace, labelSelector }: Selection,
    partitionOf?: (object: Other) => number,
  ): Informer<Other> {
    const informer = this.#parts.informer(kind, {
      namespace,
      reselect: () => {
        const partitions = this.#partitions;
        return {
          labelSelector: this.label.narrow(labelSelector, partitions),
          filter: partitionOf && ((object) => partitions.has(partitionOf(object))),
        };
      },
    });
    this.#informers.push(informer);
    return informer;
  }
}
