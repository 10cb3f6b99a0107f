/** Which member holds which partitions. */
export type PartitionTable = Record<string, number[]>;

/** Many more than there are replicas, so that shares come out even. Fixed, so that every release agrees. */
export const shardPartitions = 240;

/**
 * The partitions that `member` should hold next: its fair share, made of what it has, and then of what no live member
 * has. Each member plans for itself alone, and so takes a partition only after its holder has let go or died.
 */
export function planShare(table: PartitionTable, members: readonly string[], member: string, count: number): number[] {
  const rank = members.toSorted().indexOf(member);
  if (rank < 0) return [];
  const share = Math.floor(count / members.length) + (rank < count % members.length ? 1 : 0);
  const taken = new Set(members.flatMap((live) => table[live] ?? []));
  const free = Array.from({ length: count }, (_, partition) => partition).filter((partition) => !taken.has(partition));
  return [...(table[member] ?? []), ...free].slice(0, share);
}
