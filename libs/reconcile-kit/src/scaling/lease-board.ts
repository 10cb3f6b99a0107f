import type { Informer } from '../cache/informer.ts';
import type { KubeClient } from '../client/client.ts';
import { hasCode, isConflict } from '../client/errors.ts';
import { kinds } from '../resources/built-in.ts';
import type { ObjectOf } from '../resources/kind.ts';
import type { LabelSelector } from '../resources/selectors.ts';
import type { Clock } from '../time/clock.ts';
import type { PartitionTable } from './partition-plan.ts';

export type Lease = ObjectOf<typeof kinds.Lease>;

export interface LeaseGroup {
  name: string;
  namespace: string;
  durationMs: number;
}

/** Who holds what, as of one version of the main Lease. */
export interface Survey {
  version: string | undefined;
  leader: string | undefined;
  table: PartitionTable;
  members: string[];
}

export class ForeignLeaseError extends Error {
  override readonly name = 'ForeignLeaseError';
}

const groupLabel = 'reconcile-kit/lease-group';
const tableAnnotation = 'reconcile-kit/partitions';

export function groupSelector(name: string): LabelSelector {
  return { matchLabels: { [groupLabel]: name } };
}

/** A Lease takes exactly six digits of fraction. */
function microTimeNow(): string {
  return new Date().toISOString().replace('Z', '000Z');
}

function tableText(lease: Lease | undefined): string | undefined {
  return lease?.metadata.annotations?.[tableAnnotation];
}

/**
 * The Leases of one group of replicas. The main one names the leader or, under sharding, holds the partition table;
 * each shard also has one that shows it alive. Both modes guard their claims by the main Lease's version,
 * so a rollout from one mode to the other is safe too.
 */
export class LeaseBoard {
  readonly #group: LeaseGroup;
  readonly #client: KubeClient;
  readonly #informer: Informer<Lease>;
  readonly #clock: Clock;
  /** Clocks differ between machines, so a Lease expires by how long this process has seen it unchanged. */
  readonly #seenAt = new WeakMap<Lease, number>();

  constructor(group: LeaseGroup, client: KubeClient, informer: Informer<Lease>, clock: Clock) {
    this.#group = group;
    this.#client = client;
    this.#informer = informer;
    this.#clock = clock;
    informer.onChange(({ object }) => this.#seenAt.set(object, clock.now()));
  }

  get leader(): string | undefined {
    const main = this.#main;
    return main && !this.#hasExpired(main) ? main.spec?.holderIdentity : undefined;
  }

  /** The holder on record, even if its time has run out. */
  get lastLeader(): string | undefined {
    return this.#main?.spec?.holderIdentity;
  }

  /** Names the state that a decision is made on, for `writeMain`. */
  get version(): string | undefined {
    return this.#main?.metadata.resourceVersion;
  }

  /** The table may be newer than the watch, so a member that it names is dead only if the API server says so. */
  async survey(): Promise<Survey> {
    const { version, leader } = this;
    const table = JSON.parse(tableText(this.#main) ?? '{}') as PartitionTable;
    const members = this.#memberLeases.map((lease) => lease.spec?.holderIdentity ?? '');
    for (const unseen of Object.keys(table).filter((member) => !members.includes(member))) {
      if (await this.#refresh(this.#memberRef(unseen))) members.push(unseen);
    }
    return { version, leader, table, members };
  }

  /** Called for every change but a renewal. */
  onNews(listener: () => void): void {
    this.#informer.onChange(({ object, previous }) => {
      const sameHolder = object.spec?.holderIdentity === previous?.spec?.holderIdentity;
      if (!previous || !sameHolder || tableText(object) !== tableText(previous)) listener();
    });
  }

  /** Returns false, with the board brought up to date, if the main Lease is no longer at `version`. */
  async writeMain(
    version: string | undefined,
    { holder, table }: { holder?: string; table?: PartitionTable },
  ): Promise<boolean> {
    const { name, namespace } = this.#group;
    const before = this.#main?.spec;
    const isRenewal = holder === before?.holderIdentity;
    const spec = {
      ...(holder !== undefined && this.#heldBy(holder)),
      acquireTime: isRenewal ? before?.acquireTime : microTimeNow(),
      leaseTransitions: (before?.leaseTransitions ?? 0) + (isRenewal || holder === undefined ? 0 : 1),
    };
    const annotations = table && { [tableAnnotation]: JSON.stringify(table) };
    try {
      const main = this.#main;
      if (version === undefined || main === undefined) await this.#create(name, spec, annotations);
      else {
        const metadata = { ...main.metadata, annotations, resourceVersion: version };
        this.#informer.remember(await this.#client.replace(kinds.Lease, { ...main, metadata, spec }));
      }
      return true;
    } catch (error) {
      if (!isConflict(error)) throw error;
      await this.#refresh({ name, namespace });
      return false;
    }
  }

  async join(member: string): Promise<void> {
    try {
      await this.#create(this.#memberRef(member).name, this.#heldBy(member));
    } catch (error) {
      // An earlier attempt arrived, though its answer did not.
      if (!isConflict(error) || !(await this.renewMember(member))) throw error;
    }
  }

  /** Returns false if the others have evicted this member. */
  async renewMember(member: string): Promise<boolean> {
    try {
      const patch = { spec: this.#heldBy(member) };
      this.#informer.remember(await this.#client.patch(kinds.Lease, this.#memberRef(member), patch));
      return true;
    } catch (error) {
      if (hasCode(error, 404)) return false;
      throw error;
    }
  }

  async leave(member: string): Promise<void> {
    await this.#client.delete(kinds.Lease, this.#memberRef(member));
  }

  /** A member is dead only once its Lease is gone. The version guards against a renewal that we have not seen. */
  async evictExpired(): Promise<void> {
    for (const { metadata } of this.#memberLeases.filter((lease) => this.#hasExpired(lease))) {
      try {
        await this.#client.delete(kinds.Lease, metadata, { resourceVersion: metadata.resourceVersion });
      } catch (error) {
        if (!isConflict(error)) throw error;
        await this.#refresh(metadata);
      }
    }
  }

  get #main(): Lease | undefined {
    return this.#informer.get(this.#group);
  }

  get #memberLeases(): Lease[] {
    return this.#informer.list().filter(({ metadata }) => metadata.name !== this.#group.name);
  }

  #memberRef(member: string): { name: string; namespace: string } {
    const incarnation = member.slice(member.lastIndexOf('_') + 1);
    return { name: `${this.#group.name}-${incarnation}`, namespace: this.#group.namespace };
  }

  #heldBy(holderIdentity: string): NonNullable<Lease['spec']> {
    return {
      holderIdentity,
      renewTime: microTimeNow(),
      leaseDurationSeconds: Math.ceil(this.#group.durationMs / 1000),
    };
  }

  #hasExpired(lease: Lease): boolean {
    const now = this.#clock.now();
    const unchangedMs = now - (this.#seenAt.get(lease) ?? now);
    return unchangedMs > (lease.spec?.leaseDurationSeconds ?? 0) * 1000;
  }

  /** Returns whether the Lease exists. */
  async #refresh(ref: { name: string; namespace?: string }): Promise<boolean> {
    const fresh = await this.#client.find(kinds.Lease, ref);
    if (fresh && fresh.metadata.labels?.[groupLabel] !== this.#group.name) {
      throw new ForeignLeaseError(`the Lease ${this.#group.namespace}/${ref.name} belongs to another program`);
    }
    if (fresh) this.#informer.remember(fresh);
    return fresh !== undefined;
  }

  async #create(name: string, spec: Lease['spec'], annotations?: Record<string, string>): Promise<void> {
    const { namespace } = this.#group;
    const manifest = { metadata: { name, namespace, annotations, labels: { [groupLabel]: this.#group.name } }, spec };
    try {
      this.#informer.remember(await this.#client.create(kinds.Lease, manifest));
    } catch (error) {
      // A pod's own namespace always exists. This lets a process outside the cluster start with no set-up.
      if (!hasCode(error, 404) || error.details?.kind !== 'namespaces') throw error;
      await this.#client.apply(kinds.Namespace, { metadata: { name: namespace } });
      this.#informer.remember(await this.#client.create(kinds.Lease, manifest));
    }
  }
}
