import { isOutage, isUrgentSignal, kindOf, needsAttention, type Watch, type WatchNews } from '@trimtab/console-core';
import { hasCode, messageOf, pause, type KubeClient, type KubeObject } from '@trimtab/reconcile-kit';
import type { LimitFunction } from 'p-limit';
import type { Session } from '../sessions/sessions.ts';
import { statusOf } from './status.ts';

const retryMs = { afterOutage: 1000, afterRefusal: 10_000 };

/** The bookkeeping of `kubectl apply` is most of an object's size. The page needs only the names of its managers. */
function trimmed(object: KubeObject): KubeObject {
  const { metadata } = object;
  metadata.managedFields = metadata.managedFields?.map(({ manager }) => ({ manager }));
  delete metadata.annotations?.['kubectl.kubernetes.io/last-applied-configuration'];
  return object;
}

interface Listener {
  tell: (news: WatchNews) => void;
  /** Runs a list when it is its turn. */
  listing: LimitFunction;
}

async function listAndWatch(client: KubeClient, watch: Watch, { tell, listing }: Listener): Promise<never> {
  const [kind, { onlyNeedingAttention, ...selection }] = [kindOf(watch), watch];
  const isShown = (object: KubeObject): boolean =>
    !onlyNeedingAttention || needsAttention(object) || isUrgentSignal(object);
  let total = 0;
  let resourceVersion = await listing(async () => {
    const objects: KubeObject[] = [];
    const version = await client.listPages(kind, selection, (page) => {
      total += page.length;
      objects.push(...page.filter(isShown).map(trimmed));
    });
    tell({ type: 'list', objects, total });
    return version;
  });
  // Each watch is authorized anew and lasts 20 s, so a right that is taken away also ends what the page is shown.
  for (;;) {
    await client.watch(kind, { ...selection, resourceVersion }, ({ type, object }) => {
      ({ resourceVersion } = object.metadata);
      if (type === 'BOOKMARK') return;
      total += Number(type === 'ADDED') - Number(type === 'DELETED');
      const shown = type !== 'DELETED' && isShown(object) ? trimmed(object) : undefined;
      tell({ type: 'change', uid: object.metadata.uid, object: shown, total });
    });
  }
}

/**
 * Tells of some objects and of each change to them, until the signal. It keeps none of them, unlike the kit's informer,
 * and tells of each failure, since the page must say when what it shows may be out of date.
 */
export async function follow(session: Session, watch: Watch, listener: Listener, signal: AbortSignal): Promise<void> {
  const recover = async (error: unknown): Promise<void> => {
    if (signal.aborted) return;
    const { code, message } = statusOf(error, session) ?? { code: 400, message: messageOf(error) };
    // 410 only means that the API server has forgotten the version, and that a new list is due.
    if (!hasCode(error, 410)) listener.tell({ type: 'failure', code, message });
    await pause(isOutage(code) || code === 410 ? retryMs.afterOutage : retryMs.afterRefusal, signal);
  };
  while (!signal.aborted) await listAndWatch(session.client.with({ signal }), watch, listener).catch(recover);
}
