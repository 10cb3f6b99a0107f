import { MultiMap } from '@trimtab/reconcile-kit';
import { CATALOG_NAME, type DomainName } from '../zone-data/names.ts';
import type { Version } from '../zone-data/serial.ts';
import { CATALOG_SOA, catalogHash, catalogRecords, type Members } from './catalog.ts';
import type { View } from './responder.ts';
import { headOf, ServedZone } from './served-zone.ts';
import type { TsigKey } from './tsig.ts';

/**
 * All that the controller serves. It starts empty, and holds only versions whose serials are recorded in Kubernetes.
 * Instances go by their keys' names, and zones by their objects' uids.
 */
export class HiddenPrimary {
  readonly #keys = new Map<string, readonly TsigKey[]>();
  readonly #catalogs = new Map<string, { zone: ServedZone; members: Members; contentHash: string }>();
  readonly #zones = new Map<string, ServedZone>();
  readonly #instancesByZone = new MultiMap<string, string>();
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
    this.#zones.set(uid, zone);
    for (const instance of this.#instancesByZone.get(uid)) this.#onChange(instance, zone.name);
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

  #changeMembers(instance: string, before: Members, after: Members): void {
    const gone = [...before].filter(([name, uid]) => after.get(name) !== uid);
    const come = [...after].filter(([name, uid]) => before.get(name) !== uid);
    for (const [, uid] of gone) this.#instancesByZone.delete(uid, instance);
    for (const [, uid] of come) this.#instancesByZone.add(uid, instance);
    for (const [name] of [...gone, ...come]) this.#onChange(instance, name);
  }
}
