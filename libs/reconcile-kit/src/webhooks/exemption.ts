// The updates that no webhook may stand in the way of. They change no field beside `metadata`, and there neither
// labels nor annotations, unless the object is being deleted. That covers finalizers and owner references.
// The partition label of `shardCache` does not count: no shard would run an object whose wrong one could not be corrected.
//
// The rule is written twice. In CEL it spares the call, and so holds while no replica answers. In TypeScript it also
// covers a spec that differs from the stored one only by the defaults of another version.
import { sameJson } from '../resources/json.ts';
import type { KubeObject } from '../resources/objects.ts';
import { partitionLabelPrefix } from '../scaling/partition-label.ts';

const isDeleting = 'has(oldObject.metadata.deletionTimestamp)';
const sameBody = [
  "object.all(name, name == 'metadata' || name in oldObject && object[name] == oldObject[name])",
  'oldObject.all(name, name in object)',
].join(' && ');
const [newLabels, oldLabels] = ['object.metadata.?labels.orValue({})', 'oldObject.metadata.?labels.orValue({})'];
const isPartition = `name.startsWith('${partitionLabelPrefix}')`;
const sameMarks = [
  `${newLabels}.all(name, ${isPartition} || name in ${oldLabels} && ${newLabels}[name] == ${oldLabels}[name])`,
  `${oldLabels}.all(name, ${isPartition} || name in ${newLabels})`,
  'object.metadata.?annotations.orValue({}) == oldObject.metadata.?annotations.orValue({})',
].join(' && ');

/** The `matchConditions` of every admission webhook. They also pass the repeated deletion of an object. */
export const matchConditions: { name: string; expression: string }[] = [
  {
    name: 'changes-more-than-finalizers',
    expression: `!(request.operation == 'UPDATE' && ${sameBody} && (${isDeleting} || ${sameMarks}))`,
  },
  { name: 'is-not-deleted-already', expression: `!(request.operation == 'DELETE' && ${isDeleting})` },
];

export function isExemptUpdate(
  { metadata, ...body }: KubeObject,
  { metadata: before, ...oldBody }: KubeObject,
): boolean {
  const marks = ({ labels = {}, annotations = {} }: KubeObject['metadata']): unknown => [
    Object.fromEntries(Object.entries(labels).filter(([name]) => !name.startsWith(partitionLabelPrefix))),
    annotations,
  ];
  return (
    sameJson(body, oldBody) && (before.deletionTimestamp !== undefined || sameJson(marks(metadata), marks(before)))
  );
}
