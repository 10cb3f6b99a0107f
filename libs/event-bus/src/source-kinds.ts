import {
  discoverKinds,
  qualifiedPlural,
  type Kind,
  type KubeClient,
  type Manager,
  type ServedKind,
} from '@trimtab/reconcile-kit';
import { sourceCategories, type EventType, type SourceOf } from './contracts.ts';

/** How old a discovery may be when it has the kind that is asked for, and when it lacks it. */
const [longestAgeMs, longestAgeOfMissMs] = [60_000, 1000];

/** Finds the kinds that send an event. A kind registers by listing the event's category in its CRD. */
export class SourceKinds {
  readonly #manager: Manager;
  #latest: { at: number; kinds: Promise<ServedKind[]> } | undefined;

  constructor(manager: Manager) {
    this.#manager = manager;
  }

  /** Every registered kind that the cluster has now. */
  async all<Event extends EventType>(event: Event): Promise<Kind<SourceOf<Event>>[]> {
    return (await this.#served(longestAgeOfMissMs)).filter((kind) => isRegistered(kind, event));
  }

  /** The registered kind that an event names. */
  ofEvent<Event extends EventType>(
    event: Event,
    named: { apiVersion: string; kind: string },
  ): Promise<Kind<SourceOf<Event>> | undefined> {
    const isNamed = (kind: ServedKind): boolean =>
      kind.kind === named.kind && qualifiedPlural(kind) === qualifiedPlural({ ...kind, apiVersion: named.apiVersion });
    return this.#find((kinds) => kinds.find((kind) => isNamed(kind) && isRegistered(kind, event)));
  }

  /**
   * The kind that a user's manifest names, without a group. The CRDs of version 0.1.0 list no categories, and may belong
   * to another Helm release than this controller, so a cluster-scoped kind of that name will do if none is registered.
   */
  named<Event extends EventType>(event: Event, name: string): Promise<Kind<SourceOf<Event>> | undefined> {
    return this.#find((kinds) => {
      const namesakes = kinds.filter(({ kind }) => kind === name);
      return namesakes.find((kind) => isRegistered(kind, event)) ?? namesakes.find(({ namespaced }) => !namespaced);
    });
  }

  async #find(pick: (kinds: ServedKind[]) => ServedKind | undefined): Promise<ServedKind | undefined> {
    return pick(await this.#served(longestAgeMs)) ?? pick(await this.#served(longestAgeOfMissMs));
  }

  #served(longestAge: number): Promise<ServedKind[]> {
    const { client, clock } = this.#manager;
    if (this.#latest && clock.now() - this.#latest.at <= longestAge) return this.#latest.kinds;
    const kinds = preferredVersions(client);
    this.#latest = { at: clock.now(), kinds };
    kinds.catch(() => (this.#latest = undefined));
    return kinds;
  }
}

function isRegistered({ categories }: ServedKind, event: EventType): boolean {
  return categories.includes(sourceCategories[event]);
}

async function preferredVersions(client: KubeClient): Promise<ServedKind[]> {
  const versionsByKind = Map.groupBy(await discoverKinds(client), qualifiedPlural);
  return [...versionsByKind.values()].flatMap((versions) => versions.slice(0, 1));
}
