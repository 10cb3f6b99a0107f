import { pause } from '@trimtab/reconcile-kit';
import { query } from './named.ts';
import type { StandInKubelet } from './stand-in-kubelet.ts';

export interface SteadyClient {
  /** Ends the queries, and gives each different thing that came back: only the right address, if all went well. */
  stop: () => Promise<string[]>;
}

const QUERY_INTERVAL_MS = 25;

/** Asks each pod that is in an instance's Service for one name, over and over, and never asks twice for an answer. */
export function startSteadyClient(
  kubelet: StandInKubelet,
  namespace: string,
  instance: string,
  name: string,
): SteadyClient {
  const outcomes = new Set<string>();
  const stopping = new AbortController();
  const ask = (port: number): Promise<string> =>
    query(port, name, 'A', 30_000).then(
      ({ rcode, data }) => data.join() || rcode,
      () => 'no answer',
    );
  const loop = (async () => {
    while (!stopping.signal.aborted) {
      const ready = kubelet.podsOf(namespace, instance).filter(({ isReady }) => isReady);
      if (ready.length === 0) outcomes.add('no ready pod');
      for (const outcome of await Promise.all(ready.map(({ named }) => ask(named.port)))) outcomes.add(outcome);
      await pause(QUERY_INTERVAL_MS, stopping.signal);
    }
  })();
  return {
    async stop() {
      stopping.abort();
      await loop;
      return [...outcomes];
    },
  };
}
