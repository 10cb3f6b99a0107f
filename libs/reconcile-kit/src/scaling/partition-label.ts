import type { Change } from '../cache/store.ts';
import { sameJson } from '../resources/json.ts';
import type { KubeObject } from '../resources/objects.ts';
import type { LabelSelector } from '../resources/selectors.ts';
import { shardPartitions } from './partition-plan.ts';

export const partitionLabelPrefix = 'partition.reconcile-kit/';

const partitionsByValue = new Map(Array.from({ length: shardPartitions }, (_, index) => [String(index), index]));

/**
 * The label that names an object's partition, or for a child its owner's. It only keeps the object out of other shards'
 * watches. Who runs an object is decided by its shard key alone, so no label can make two shards run it.
 */
export class PartitionLabel {
  readonly name: string;

  /** Each controller has a label of its own, because an object may be in the care of several, under different keys. */
  constructor(manager: string, controller: string) {
    const name = `${manager}.${controller}`;
    if (!/^[a-z0-9][\w.-]{0,61}[a-z0-9]$/i.test(name)) {
      throw new RangeError(
        `\`shardCache\` names a label after the manager and the controller, but "${name}" is not up to 63 letters, digits and "_.-"`,
      );
    }
    this.name = partitionLabelPrefix + name;
  }

  /** Undefined if the label is missing, or names no partition. */
  of({ metadata }: KubeObject): number | undefined {
    return partitionsByValue.get(metadata.labels?.[this.name] ?? '');
  }

  /** Shuts out the other partitions rather than ask for these, so that an object with no valid label is never hidden. */
  narrow(selector: LabelSelector | undefined, partitions: ReadonlySet<number>): LabelSelector | undefined {
    const values = [...partitionsByValue].filter(([, partition]) => !partitions.has(partition)).map(([value]) => value);
    if (values.length === 0) return selector;
    const others = { key: this.name, operator: 'NotIn' as const, values };
    return { ...selector, matchExpressions: [...(selector?.matchExpressions ?? []), others] };
  }

  /** Whether this label is all that changed. */
  isAllOf({ object, previous }: Change<KubeObject>): boolean {
    if (!previous || previous.metadata.labels?.[this.name] === object.metadata.labels?.[this.name]) return false;
    const rest = ({ metadata, ...body }: KubeObject): unknown => [
      { ...metadata, resourceVersion: undefined, labels: { ...metadata.labels, [this.name]: undefined } },
      body,
    ];
    return sameJson(rest(previous), rest(object));
  }
}
