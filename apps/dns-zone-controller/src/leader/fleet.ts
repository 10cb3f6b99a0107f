import { isIP } from 'node:net';
import { MultiMap, type ObjectRef } from '@trimtab/reconcile-kit';
import { CATALOG_NAME, type DomainName } from '@trimtab/zone-data/names';
import { pack } from '@trimtab/zone-data/wire-record';
import type { Caches } from '../objects/caches.ts';
import { Follower } from '../hidden-primary/follower.ts';
import type { HiddenPrimary } from '../hidden-primary/hidden-primary.ts';
import { SecondaryClient, type Reading } from '../hidden-primary/secondary-client.ts';
import { ServedZone } from '../hidden-primary/served-zone.ts';
import { transfer } from '../hidden-primary/tcp-client.ts';
import { DNS_PORT, hasCondition, instanceOf, isServing, transferKeyName, type Pod } from '../objects/pods.ts';

/** What one pod says of one zone. */
export interface PodReading {
  readonly pod: Pod;
  /** Undefined until the pod has been asked. */
  readonly reading: Reading | undefined;
  readonly hasLoaded: boolean;
}

/** Identifies the BIND process in a pod, if one is listening. What was learnt of one process says nothing of the next. */
function processOf(pod: Pod): string | undefined {
  const { podIP = '', containerStatuses = [] } = pod.status ?? {};
  if (isIP(podIP) === 0 || !(hasCondition(pod, 'ContainersReady') || hasCondition(pod, 'Ready'))) return undefined;
  return [transferKeyName(instanceOf(pod)), podIP, ...containerStatuses.map(({ restartCount }) => restartCount)].join();
}

/** Keeps a follower on every running BIND pod. */
export class Fleet {
  readonly #caches: Caches;
  readonly #primary: HiddenPrimary;
  readonly #byPod = new Map<string, { follower: Follower; process: string; keyName: string }>();
  readonly #byKeyName = new MultiMap<string, Follower>();
  readonly #onReading: (pod: Pod, zone: DomainName) => void;

  /** `onReading` is told when a pod gives a new answer about a zone, or about its catalog. */
  constructor(caches: Caches, primary: HiddenPrimary, onReading: (pod: Pod, zone: DomainName) => void) {
    this.#caches = caches;
    this.#primary = primary;
    this.#onReading = onReading;
  }

  /** Has an instance's pods get what they are now to serve under a name. */
  redirect(keyName: string, zone: DomainName): void {
    for (const follower of this.#byKeyName.get(keyName)) this.#direct(follower, keyName, zone);
  }

  close(): void {
    for (const uid of this.#byPod.keys()) this.drop(uid);
  }

  followerOf(pod: Pod): Follower | undefined {
    return this.#byPod.get(pod.metadata.uid)?.follower;
  }

  /** What each pod of an instance says of a zone. Given a uid, answers about another zone of that name do not count. */
  readings(instance: ObjectRef, zone: DomainName, uid?: string): PodReading[] {
    const isThatZone = uid === undefined || this.#primary.membersOf(transferKeyName(instance))?.get(zone) === uid;
    return this.#caches.podsOf(instance).map((pod) => {
      const follower = isThatZone ? this.followerOf(pod) : undefined;
      return { pod, reading: follower?.reading(zone), hasLoaded: follower?.hasLoaded(zone) ?? false };
    });
  }

  /** The serials that the pods of these instances answer with now. */
  async askSerials(instances: readonly ObjectRef[], zone: DomainName): Promise<number[]> {
    const followers = instances.flatMap(this.#caches.podsOf).flatMap((pod) => this.followerOf(pod) ?? []);
    const readings = await Promise.all(followers.map((follower) => follower.ask(zone)));
    return readings.filter((reading) => typeof reading === 'number');
  }

  /** The zone as some ready pod of these instances serves it. */
  async fetchCopy(instances: readonly ObjectRef[], name: DomainName): Promise<ServedZone | undefined> {
    for (const pod of instances.flatMap(this.#caches.podsOf).filter(isServing)) {
      for (const key of this.#primary.keysOf(transferKeyName(instanceOf(pod)))) {
        const [soa, ...rest] = await transfer({ address: pod.status?.podIP ?? '', port: DNS_PORT }, name, key).catch(
          () => [],
        );
        // The serial is the first of the five numbers that an SOA ends with.
        const serial = soa && Buffer.from(soa.rdata.slice(-20), 'latin1').readUInt32BE();
        if (soa && serial !== undefined) return ServedZone.first({ name, serial, soa: pack(soa) }, rest.map(pack));
      }
    }
    return undefined;
  }

  track(pod: Pod): void {
    const { uid } = pod.metadata;
    const process = processOf(pod);
    if (process === this.#byPod.get(uid)?.process) return;
    this.drop(uid);
    if (process === undefined) return;
    const keyName = transferKeyName(instanceOf(pod));
    const client = new SecondaryClient(pod.status?.podIP ?? '', DNS_PORT, () => this.#primary.keysOf(keyName));
    const follower = new Follower(client, (zone) => this.#onReading(this.#caches.pods.get(pod.metadata) ?? pod, zone));
    this.#byPod.set(uid, { follower, process, keyName });
    this.#byKeyName.add(keyName, follower);
    for (const zone of [CATALOG_NAME, ...(this.#primary.membersOf(keyName)?.keys() ?? [])])
      this.#direct(follower, keyName, zone);
  }

  drop(uid: string): void {
    const tracked = this.#byPod.get(uid);
    if (!tracked) return;
    tracked.follower.close();
    this.#byPod.delete(uid);
    this.#byKeyName.delete(tracked.keyName, tracked.follower);
  }

  #direct(follower: Follower, keyName: string, name: DomainName): void {
    const zone = this.#primary.zoneFor(keyName, name);
    if (typeof zone === 'object') follower.follow(zone);
    else follower.forget(name);
  }
}

export function serialsIn(readings: readonly PodReading[]): number[] {
  return readings.flatMap(({ reading }) => (typeof reading === 'number' ? [reading] : []));
}
