import type { AppContext } from '@trimtab/controller-host';
import { failingSince, type SourceOf } from '@trimtab/event-bus';
import { findCondition, isNotFound, type Kind } from '@trimtab/reconcile-kit';
import { episodeId, type Episode, type Intake } from './intake.ts';

type Source = SourceOf<'readiness.changed'>;

const episodesPerCall = 500;

/** One if the object is failing, and else none. */
function episodesOf(object: Source): Episode[] {
  const since = failingSince(object);
  if (since === undefined) return [];
  const {
    apiVersion,
    kind,
    metadata: { name, namespace, uid },
  } = object;
  const { reason = '', message = '' } = findCondition(object, 'Ready') ?? {};
  const signal = {
    name: `${kind}Failing`,
    type: 'controller-failure',
    source: 'trimtab',
    // What is stalled stays broken until a person acts. What is retried may still pass.
    severity: findCondition(object, 'Stalled') ? 'high' : 'warning',
    targetResource: { apiVersion, kind, name, namespace },
    firingTime: since,
    labels: { reason },
    annotations: { message },
  };
  return [{ id: episodeId('failure', [uid, since]), signal }];
}

/** Opens a signal whenever an object of a registered kind starts to fail. */
export function subscribeToFailures({ manager: { client }, events }: AppContext<unknown>, intake: Intake): void {
  async function sweepKind(kind: Kind<Source>, signal: AbortSignal): Promise<void> {
    const episodes: Episode[] = [];
    await client
      .with({ signal })
      .listPages(kind, {}, (page) => episodes.push(...page.flatMap(episodesOf)))
      .catch((error: unknown) => {
        // Its CRD has just been removed.
        if (!isNotFound(error)) throw error;
      });
    while (episodes.length > 0) await intake.open(episodes.splice(0, episodesPerCall));
  }

  events.subscribe({
    event: 'readiness.changed',
    async handle(kind, event, signal) {
      const object = await client.with({ signal }).find(kind, event);
      if (object) await intake.open(episodesOf(object));
    },
    async sweep(signal) {
      const kinds = await events.sources.all('readiness.changed');
      const results = await Promise.allSettled(kinds.map((kind) => sweepKind(kind, signal)));
      for (const result of results) if (result.status === 'rejected') throw result.reason;
    },
  });
}
