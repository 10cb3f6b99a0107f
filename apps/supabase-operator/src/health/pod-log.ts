import { kinds, objectPath, withQuery, type Run } from '@trimtab/reconcile-kit';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { Pod } from '../stack/objects.ts';

export function readLog(
  run: Pick<Run<SupabaseInstance>, 'client'>,
  pod: Pod,
  container: string,
  tailLines: number,
): Promise<string> {
  const path = withQuery(objectPath(kinds.Pod, pod.metadata, 'log'), { container, tailLines, limitBytes: 256 * 1024 });
  return run.client.with({ timeoutMs: 10_000 }).text({ method: 'GET', path });
}
