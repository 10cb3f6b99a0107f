import { MultiMap } from '@trimtab/reconcile-kit';
import { ancestorsOf, CATALOG_NAME, type DomainName } from '@trimtab/zone-data/names';
import type { Version } from '@trimtab/zone-data/serial';
import { CATALOG_SOA, catalogHash, catalogRecords, type Members } from './catalog.ts';
import type { Message } from './message.ts';
import type { View } from './responder.ts';
import { headOf, ServedZone } from './served-zone.ts';
import type { TsigKey } from './tsig.ts';

/** A key that a zone's own spec names. It may either update the zone, or transfer it. */
export interface ZoneKey {
  readonly key: TsigKey;
  readonly update?: (request: Message) => Promise<number>;
}

/**
 * All that the controller serves. It starts empty, and holds only versions whose serials are reserved in Kubernetes.
 * Instances go by their keys' names, and zones by their objects' uids.
 */
export class HiddenPrimary {
  readonly #keys = new Map<string, readonly TsigKey[]>();
  readonly #catalogs = new Map<string, { zone: ServedZone; members: Members; contentHash: string }>();
  readonly #zones = new Map<string, ServedZone>();
  readonly #instancesByZone = new MultiMap<string, string>();
  readonly #zoneKeys = new Map<string, readonly ZoneKey[]>();
  readonly #zonesByKeyName = new MultiMap<string, string>();
  readonly #zonesByName = new MultiMap<DomainName, string>();
  readonly #onChange: (instance: string, name: DomainName) => void;

  /** `onChange` is told when what an instance is to serve under a name has changed, or is now nothing. */
  constructor(onChange: (instance: string, name: DomainName) => void) {
    this.#onChange = onChange;
  }

  keysOf(instance: string): readonly TsigKey[] {
    return this.#keys.get(instance) ?? [];
  }

  setKeys(instance: string, secrets: readonly Buffer[]): void {
    this.#keys.set(
      instance,
      secrets.map((secret) => ({ name: instance, secret })),
    );
  }

  /** Undefined until the instance's catalog is published. */
  membersOf(instance: string): Members | undefined {
    return this.#catalogs.get(instance)?.members;
  }

  catalogVersion(instance: string): Version {
    const catalog = this.#catalogs.get(instance);
    return { serial: catalog?.zone.serial, contentHash: catalog?.contentHash };
  }

  publishCatalog(instance: string, serial: number, members: Members): void {
    const before = this.#catalogs.get(instance);
    if (before?.zone.serial === serial) return;
    const [head, records] = [headOf(CATALOG_NAME, CATALOG_SOA, serial), catalogRecords(members)];
    this.#catalogs.set(instance, {
      zone: before?.zone.next(head, before.zone.changesTo(records)) ?? ServedZone.first(head, records),
      members,
      contentHash: catalogHash(members),
    });
    this.#onChange(instance, CATALOG_NAME);
    this.#changeMembers(instance, before?.members ?? new Map(), members);
  }

  removeInstance(instance: string): void {
    const members = this.membersOf(instance) ?? new Map<DomainName, string>();
    this.#keys.delete(instance);
    this.#catalogs.delete(instance);
    this.#changeMembers(instance, members, new Map());
  }

  publishZone(uid: string, zone: ServedZone): void {
    this.#zonesByName.delete(this.#zones.get(uid)?.name ?? '', uid);
    this.#zonesByName.add(zone.name, uid);
    this.#zones.set(uid, zone);
    for (const instance of this.#instancesByZone.get(uid)) this.#onChange(instance, zone.name);
  }

  removeZone(uid: string): void {
    this.#zonesByName.delete(this.#zones.get(uid)?.name ?? '', uid);
    this.#zones.delete(uid);
    this.setZoneKeys(uid, []);
  }

  setZoneKeys(uid: string, keys: readonly ZoneKey[]): void {
    for (const { key } of this.#zoneKeys.get(uid) ?? []) this.#zonesByKeyName.delete(key.name, uid);
    for (const { key } of keys) this.#zonesByKeyName.add(key.name, uid);
    if (keys.length > 0) this.#zoneKeys.set(uid, keys);
    else this.#zoneKeys.delete(uid);
  }

  updatable(name: DomainName): ServedZone | undefined {
    const uids = [name, ...ancestorsOf(name)].flatMap((each) => [...this.#zonesByName.get(each)]);
    return this.#zones.get(uids.find((uid) => this.#zoneKeys.get(uid)?.some(({ update }) => update)) ?? '');
  }

  /** The zone, or the catalog, that an instance is to serve under a name. */
  zoneFor(instance: string, name: DomainName): ServedZone | 'pending' | undefined {
    const catalog = this.#catalogs.get(instance);
    if (!catalog) return 'pending';
    if (name === CATALOG_NAME) return catalog.zone;
    const uid = catalog.members.get(name);
    if (uid === undefined) return undefined;
    const zone = this.#zones.get(uid);
    return zone?.name === name ? zone : 'pending';
  }

  viewsOf(keyName: string): View[] {
    const ofZones = [...this.#zonesByKeyName.get(keyName)].flatMap((uid) => {
      const zone = this.#zones.get(uid);
      return (this.#zoneKeys.get(uid) ?? []).map(({ key, update }): View => ({
        keys: [key],
        zone: (name) => (update || (zone && zone.name !== name) ? undefined : (zone ?? 'pending')),
        updates: update && { zone, apply: update },
      }));
    });
    const keys = this.#keys.get(keyName);
    return keys ? [{ keys, zone: (name) => this.zoneFor(keyName, name) }, ...ofZones] : ofZones;
  }

  #changeMembers(instance: string, before: Members, after: Members): void {
    const gone = [...before].filter(([name, uid]) => after.get(name) !== uid);
    const come = [...after].filter(([name, uid]) => before.get(name) !== uid);
    for (const [, uid] of gone) this.#instancesByZone.delete(uid, instance);
    for (const [, uid] of come) this.#instancesByZone.add(uid, instance);
    for (const [name] of [...gone, ...come]) this.#onChange(instance, name);
  }
}
