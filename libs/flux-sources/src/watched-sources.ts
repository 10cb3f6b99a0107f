import {
  hasCode,
  keyOf,
  NotSyncedError,
  qualifiedPlural,
  wait,
  type Informer,
  type Kind,
  type KubeClient,
  type KubeObject,
  type Manager,
  type ObjectRef,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';

export function sourcePending(message: string): Outcome {
  return wait('SourceNotReady', message);
}

function sourceNotFound(kind: Kind, ref: ObjectRef, detail = ''): Outcome {
  return wait('SourceNotFound', `the ${kind.kind} ${keyOf(ref)} does not exist${detail}`);
}

/** Reads a source from the API server, or returns a wait if it or its CRD is missing. */
export async function fetchSource<T extends KubeObject>(
  client: KubeClient,
  kind: Kind<T>,
  ref: ObjectRef,
): Promise<T | Outcome> {
  try {
    return await client.get(kind, ref);
  } catch (error) {
    if (!hasCode(error, 404)) throw error;
    const missingCrd = `: the CRD ${qualifiedPlural(kind)} (${kind.apiVersion}) is not installed`;
    return sourceNotFound(kind, ref, error.details?.name === undefined ? missingCrd : '');
  }
}

/** Watches each kind of source from the time that an object first names it, since most clusters lack most of them. */
export class WatchedSources {
  readonly #manager: Manager;
  readonly #informers = new Map<string, unknown>();

  constructor(manager: Manager) {
    this.#manager = manager;
  }

  /** A change to the source, or its arrival, wakes the run's object. `trim` returns what to keep in the cache. */
  async read<T extends KubeObject>(
    run: Pick<Run<KubeObject>, 'read' | 'client'>,
    kind: Kind<T>,
    ref: ObjectRef,
    trim?: (source: T) => T,
  ): Promise<T | Outcome> {
    if (!this.#informers.has(kind.kind)) {
      this.#informers.set(kind.kind, this.#manager.informer(kind, { optional: true, trim }));
    }
    try {
      return run.read(this.#informers.get(kind.kind) as Informer<T>, ref) ?? sourceNotFound(kind, ref);
    } catch (error) {
      if (!(error instanceof NotSyncedError)) throw error;
      // Waiting for the cache would turn every object Pending at each restart.
      return fetchSource(run.client, kind, ref);
    }
  }
}
