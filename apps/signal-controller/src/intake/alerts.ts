import { z } from 'zod';
import { textMap } from '../api/context.ts';
import { capped, cut } from '../api/limits.ts';
import type { Signal } from '../api/signal-processing.ts';
import type { Settings } from '../settings.ts';
import { episodeId, type Episode } from './intake.ts';

/** Zod would describe every bad value of a map, at a cost for each. One is enough to refuse it. */
function firstBadEntry(map: unknown): unknown {
  if (!z.core.util.isPlainObject(map)) return map;
  const name = Object.keys(map).find((key) => typeof map[key] !== 'string' && key !== '__proto__');
  return name === undefined ? map : { [name]: map[name] };
}

const labelSet = z.preprocess(firstBadEntry, textMap);

/** Its status is not read: a resolved alert may be the only word of its episode, or may overtake the firing one. */
export const alertSchema = z.object({
  labels: labelSet,
  annotations: labelSet.nullish(),
  startsAt: z.iso.datetime({ offset: true, error: 'must be an RFC 3339 time' }).optional(),
});

type Alert = z.infer<typeof alertSchema>;

const clusterWideKinds = new Set(['Node', 'PersistentVolume']);

/** Set if `pod` names only who reported it. What kube-state-metrics says of a node-exporter's pod is about that pod. */
function exporterOf({ pod = '', exported_pod, job = '' }: Alert['labels']): string | undefined {
  const exporter = exported_pod ? undefined : /kube-state-metrics|node-exporter/.exec(pod)?.[0];
  return exporter === 'node-exporter' && job.includes('kube-state-metrics') ? undefined : exporter;
}

/** Prometheus labels a series with the pod that exported it, and moves what the series itself says to `exported_`. */
function targetOf(labels: Alert['labels'], targetLabels: Settings['TARGET_LABELS']): Signal['targetResource'] {
  const read = (label: string): string | undefined =>
    cut(labels[`exported_${label}`] || labels[label] || '', 253) || undefined;
  const namespace = read('namespace');
  const exporter = exporterOf(labels);
  for (const [label, kind] of targetLabels) {
    const name = label === 'pod' && exporter ? undefined : read(label);
    if (name) return { kind, name, namespace: clusterWideKinds.has(kind) ? undefined : namespace };
  }
  const host = read('instance')?.replace(/:\d+$/, '');
  if (host && (exporter === 'node-exporter' || !namespace)) return { kind: 'Node', name: host };
  return namespace ? { kind: 'Namespace', name: namespace } : { kind: 'Alert', name: read('alertname') ?? 'Alert' };
}

/** All labels tell alerts apart, as they do in Alertmanager, and the start tells one alert's episodes apart. */
export function episodeOfAlert(
  { labels, annotations, startsAt }: Alert,
  targetLabels: Settings['TARGET_LABELS'],
): Episode {
  const firingTime = startsAt && new Date(startsAt).toISOString();
  const sortedLabels = Object.keys(labels)
    .sort()
    .map((name) => [name, labels[name]]);
  return {
    id: episodeId('alert', [sortedLabels, firingTime]),
    signal: {
      name: cut(labels.alertname || 'Alert', 253),
      type: 'alert',
      source: 'alertmanager',
      severity: cut(labels.severity ?? '', 253),
      targetResource: targetOf(labels, targetLabels),
      firingTime,
      labels: capped(labels, 512),
      annotations: capped(annotations ?? undefined, 2048),
    },
  };
}
