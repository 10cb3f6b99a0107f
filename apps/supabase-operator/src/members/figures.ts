// The figures that always move. They are asked of the agent, and become metrics.
import type { KubeClient } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { getFromPod } from '../health/pod-http.ts';
import type { Figure } from '../operator/metrics.ts';
import type { Names } from '../stack/layout.ts';
import { memberName } from '../stack/member-names.ts';
import type { Pod } from '../stack/objects.ts';
import { agentPort, memberOfPod } from './labels.ts';
import { parseUntrusted } from './report.ts';

/** Above this share of its volume, a primary is nearly full. */
export const fullestShare = 0.8;

const amount = z.number().min(0);

const figuresSchema = z.object({
  observedAt: z.iso.datetime(),
  sizeBytes: amount,
  walBytes: amount,
  connections: amount,
  maxConnections: amount,
  commits: amount,
  rollbacks: amount,
  archiveLagSeconds: amount,
  lagBytes: z.record(z.string(), z.number()),
});

export interface DatabaseFigures extends Omit<z.infer<typeof figuresSchema>, 'lagBytes'> {
  /** By the member's number. */
  lagBytes: Map<number, number>;
}

/** Undefined if the primary's agent gives no valid answer within five seconds. */
export async function figuresOf(client: KubeClient, names: Names, pod: Pod): Promise<DatabaseFigures | undefined> {
  const request = { port: agentPort, path: '/figures', timeoutMs: 5000, maxBytes: 16_384 };
  const figures = parseUntrusted(figuresSchema, await getFromPod(client, pod, request).catch(() => undefined));
  if (!figures) return undefined;
  const lags = Object.entries(figures.lagBytes).flatMap(([slot, lag]): [number, number][] => {
    const member = memberOfPod(names, slot.replaceAll('_', '-'));
    return member === undefined ? [] : [[member, Math.max(0, lag)]];
  });
  return { ...figures, lagBytes: new Map(lags) };
}

export function databaseFigures(names: Names, figures: DatabaseFigures | undefined, primaryBytes: number): Figure[] {
  if (!figures) return [];
  return [
    ['supabase_database_size_bytes', figures.sizeBytes],
    ['supabase_database_volume_used_bytes', figures.sizeBytes + figures.walBytes],
    ['supabase_database_volume_capacity_bytes', primaryBytes],
    ['supabase_database_connections', figures.connections],
    ['supabase_database_max_connections', figures.maxConnections],
    ['supabase_database_transactions', figures.commits, { result: 'commit' }],
    ['supabase_database_transactions', figures.rollbacks, { result: 'rollback' }],
    ['supabase_database_archive_lag_seconds', figures.archiveLagSeconds],
    ...figures.lagBytes
      .entries()
      .map(([member, lag]): Figure => [
        'supabase_database_replication_lag_bytes',
        lag,
        { member: memberName(names, member) },
      ]),
  ];
}
