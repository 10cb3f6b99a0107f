export const controllers = [
  'supabase-operator',
  'secret-sync-controller',
  'dns-zone-controller',
  'signal-controller',
] as const;

export type Controller = (typeof controllers)[number];

/** Writes PromQL over some controllers' series. Other operators export many of the same names. */
export class Queries {
  readonly #scope: string;

  constructor(...jobs: Controller[]) {
    this.#scope = `namespace="$namespace", job=~"${jobs.join('|')}"`;
  }

  series(metric: string, ...matchers: string[]): string {
    return `${metric}{${[this.#scope, ...matchers].join(', ')}}`;
  }

  /** For what the leader or an object's owner reports, which a hand-over can double for a moment. */
  latest(metric: string, by: string, ...matchers: string[]): string {
    return `max by (${by}) (${this.series(metric, ...matchers)})`;
  }

  rate(metric: string, by: string, ...matchers: string[]): string {
    return `sum by (${by}) (rate(${this.series(metric, ...matchers)}[$__rate_interval]))`;
  }

  quantile(quantile: number, histogram: string, by = '', ...matchers: string[]): string {
    return `histogram_quantile(${quantile}, ${this.rate(`${histogram}_bucket`, by ? `le, ${by}` : 'le', ...matchers)})`;
  }

  /** A controller with no pod exports nothing, but the chart records that it is installed. */
  leaders(by: string): string {
    return `${this.latest('leader_election_master_status', by)} or 0 * ${this.latest('trimtab:controller:installed', by)}`;
  }

  /** How many objects are in some states now. Replicas that cache only their share each count their own. */
  objects(...matchers: string[]): string {
    return `sum(${this.latest('reconcile_kit_objects', 'kind, state, shard', ...matchers)})`;
  }
}
