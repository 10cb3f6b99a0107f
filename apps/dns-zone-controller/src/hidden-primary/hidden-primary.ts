import { EventEmitter } from 'node:events';
import { MultiMap } from '@trimtab/reconcile-kit';
import { CATALOG_NAME, type DomainName } from '../zone-data/names.ts';
import type { Version } from '../zone-data/serial.ts';
import { CATALOG_SOA, catalogHash, catalogRecords, type Members } from './catalog.ts';
import type { View } from './responder.ts';
import { ServedZone } from './served-zone.ts';
import type { TsigKey } from './tsig.ts';

interface Events {
  /** What an instance is to serve under a name has changed, or is now nothing. */
  changed: [instance: string, name: DomainName];
  /** A zone has a new serial. */
  published: [zone: ServedZone];
}

/**
 * All that the controller serves. It starts empty, and holds only versions whose serials are recorded in Kubernetes.
 * Instances go by their keys' names, and zones by their objects' uids.
 */
export class HiddenPrimary extends EventEmitter<Events> {
  readonly #keys = new Map<string, readonly TsigKey[]>();
  readonly #catalogs = new Map<string, { zone: ServedZone; members: Members; contentHash: string }>();
  readonly #zones = new Map<string, ServedZone>();
  readonly #instancesByZone = new MultiMap<string, string>();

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
    const records = catalogRecords(members);
    before?.zone.advance(CATALOG_SOA, serial, before.zone.changesTo(records));
    this.#catalogs.set(instance, {
      zone: before?.zone ?? new ServedZone(CATALOG_NAME, CATALOG_SOA, serial, records),
      members,
      contentHash: catalogHash(members),
    });
    this.emit('changed', instance, CATALOG_NAME);
    this.#changeMembers(instance, before?.members ?? new Map(), members);
  }

  removeInstance(instance: string): void {
    const members = this.membersOf(instance) ?? new Map<DomainName, string>();
    this.#keys.delete(instance);
    this.#catalogs.delete(instance);
    this.#changeMembers(instance, members, new Map());
  }

  /** Call it again each time that the zone advances. */
  publishZone(uid: string, zone: ServedZone): void {
    this.#zones.set(uid, zone);
    this.emit('published', zone);
    for (const instance of this.#instancesByZone.get(uid)) this.emit('changed', instance, zone.name);
  }

  removeZone(uid: string): void {
    this.#zones.delete(uid);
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

  viewOf(instance: string): View | undefined {
    const keys = this.#keys.get(instance);
    return keys && { keys, zone: (name) => this.zoneFor(instance, name) };
  }

  /** Forgets everything. Another leader may publish before this one leads again. */
  clear(): void {
    for (const instance of [...this.#keys.keys(), ...this.#catalogs.keys()]) this.removeInstance(instance);
    this.#zones.clear();
  }

  #changeMembers(instance: string, before: Members, after: Members): void {
    const gone = [...before].filter(([name, uid]) => after.get(name) !== uid);
    const come = [...after].filter(([name, uid]) => before.get(name) !== uid);
    for (const [, uid] of gone) this.#instancesByZone.delete(uid, instance);
    for (const [, uid] of come) this.#instancesByZone.add(uid, instance);
    for (const [name] of [...gone, ...come]) this.emit('changed', instance, name);
  }
}
