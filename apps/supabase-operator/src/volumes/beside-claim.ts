import { hash } from 'node:crypto';
import type { PodSpec } from '../stack/project.ts';

const claimLabel = 'supacontrol.io/claim';

/**
 * The labels and affinity of a pod that shares a ReadWriteOnce claim with others, which must all be on one node. The
 * scheduler does not see to that by itself. It lets the first such pod go anywhere, because that pod matches its own term.
 */
export function besideClaim(claim: string | undefined): {
  labels: Record<string, string>;
  affinity?: PodSpec['affinity'];
} {
  if (claim === undefined) return { labels: {} };
  // A claim's name may be longer than a label's value.
  const labels = { [claimLabel]: hash('sha256', claim).slice(0, 16) };
  const term = { labelSelector: { matchLabels: labels }, topologyKey: 'kubernetes.io/hostname' };
  return { labels, affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } };
}
