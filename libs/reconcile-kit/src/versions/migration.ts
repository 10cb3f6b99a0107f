import type { Logger } from 'pino';
import type { Informer } from '../cache/informer.ts';
import type { KubeClient } from '../client/client.ts';
import { isConflict, isNotFound, messageOf } from '../client/errors.ts';
import type { Manager } from '../manager.ts';
import { kinds } from '../resources/built-in.ts';
import { conversionFailure } from '../resources/conversion-failure.ts';
import type { ResourceDefinition } from '../resources/define-resource.ts';
import { qualifiedPlural, type ObjectOf } from '../resources/kind.ts';
import { keyOf, type ObjectRef } from '../resources/objects.ts';
import { Alarm } from '../time/alarm.ts';
import { backoffMs } from '../time/backoff.ts';
import { pause } from '../time/waiting.ts';
import { convertOrThrow } from './convert.ts';
import { resourcesOf, type AnyVersions } from './define-versions.ts';

type StoredCrd = ObjectOf<typeof kinds.CustomResourceDefinition>;

/** What one pass brings every object to. */
interface Goal {
  storage: ResourceDefinition;
  /** The `apiVersion`s that the CRD serves. */
  served: Set<string | undefined>;
  /** Whether objects may still be stored in another version. */
  isRewriting: boolean;
}

interface Chore {
  ref: ObjectRef;
  /** The version that has the spec, if it could not be converted when the object was last written. */
  failedFrom: string | undefined;
  hasUnservedManagers: boolean;
}

const retryBackoff = { firstMs: 2000, longestMs: 600_000 };
const mostNamedInLog = 10;

/**
 * An entry of a version that the CRD no longer has fails every server-side apply. With no entry left, the API server
 * would give all fields to `before-first-apply`, with which the next apply then conflicts. So one that owns the name stays.
 */
async function dropUnservedManagers(client: KubeClient, ref: ObjectRef, { served, storage }: Goal): Promise<void> {
  const { resourceVersion, managedFields: entries = [] } = (await client.get(storage, ref)).metadata;
  const kept = entries.filter(({ apiVersion }) => served.has(apiVersion));
  if (kept.length === entries.length) return;
  const placeholder = { ...entries[0], apiVersion: storage.apiVersion, fieldsV1: { 'f:metadata': { 'f:name': {} } } };
  const managedFields = kept.length > 0 ? kept : [placeholder];
  await client.patch(storage, ref, { metadata: { resourceVersion, managedFields } });
}

/**
 * An empty patch has the object encoded anew, and written if that differs. Through the status it meets no admission
 * webhook, which an old object might not pass.
 */
async function rewrite(client: KubeClient, resource: ResourceDefinition, ref: ObjectRef): Promise<void> {
  await client.patch(resource, ref, {}, 'status');
}

/** Has the leader rewrite a resource's objects in the storage version, so that the other versions can be removed. */
export class Migration {
  readonly #manager: Manager;
  readonly #versions: AnyVersions;
  readonly #delayMs: number;
  readonly #name: string;
  readonly #crds: Informer<StoredCrd>;
  readonly #crdChanged = new Alarm();
  readonly #log: Logger;
  #objectsLeft = 0;

  constructor(manager: Manager, versions: AnyVersions, delayMs: number) {
    const name = qualifiedPlural(versions.hub);
    this.#manager = manager;
    this.#versions = versions;
    this.#delayMs = delayMs;
    this.#name = name;
    this.#log = manager.log.child({ migration: name });
    this.#crds = manager.informer(kinds.CustomResourceDefinition, {
      fieldSelector: `metadata.name=${name}`,
      optional: true,
    });
    this.#crds.onChange(() => this.#crdChanged.ring());
    manager.needs(versions.hub, ['get', 'list', 'patch']);
    manager.needs(versions.hub, ['patch'], { subresource: 'status' });
    manager.needs(kinds.CustomResourceDefinition, ['patch'], { names: [name], subresource: 'status' });
    manager.meter
      .createObservableGauge('reconcile_kit_unmigrated_objects', { description: 'Objects that are yet to be migrated' })
      .addCallback((result) => result.observe(manager.leading ? this.#objectsLeft : 0, { resource: name }));
    manager.whileLeading(`migration of ${name}`, (signal) => this.#run(signal));
  }

  #crd(): StoredCrd | undefined {
    return this.#crds.synced ? this.#crds.get({ name: this.#name }) : undefined;
  }

  async #run(signal: AbortSignal): Promise<void> {
    const { clock, client } = this.#manager;
    signal.addEventListener('abort', () => this.#crdChanged.ring());
    const isCurrent = (crd: StoredCrd): boolean =>
      !signal.aborted && crd.metadata.resourceVersion === this.#crd()?.metadata.resourceVersion;
    while (!signal.aborted) {
      const crd = this.#crd();
      // Each API server takes up a new storage version in its own time, and writes under way still use the old one.
      if (crd) await pause(this.#delayMs, signal, clock);
      for (let passes = 1; crd && isCurrent(crd); passes += 1) {
        const isDone = await this.#pass(client.with({ signal }), crd, signal);
        if (!isDone) await this.#crdChanged.sleep(backoffMs(passes, retryBackoff), clock);
        else while (isCurrent(crd)) await this.#crdChanged.sleep(Infinity, clock);
      }
      if (!crd) await this.#crdChanged.sleep(Infinity, clock);
    }
  }

  /** Returns whether nothing is left to do for this state of the CRD. */
  async #pass(client: KubeClient, crd: StoredCrd, signal: AbortSignal): Promise<boolean> {
    const storageVersion = crd.spec.versions.find(({ storage }) => storage)?.name;
    const storage = this.#resource(storageVersion);
    // A newer release has brought the CRD, and will migrate once it leads.
    if (storage === undefined) return true;
    // Without the webhook, a rewrite would only change the `apiVersion`, and drop each field that has moved.
    if (crd.spec.versions.length > 1 && crd.spec.conversion?.strategy !== 'Webhook') return true;
    const goal: Goal = {
      storage,
      served: new Set(crd.spec.versions.flatMap(({ name, served }) => (served ? `${storage.group}/${name}` : []))),
      isRewriting: crd.status?.storedVersions?.some((version) => version !== storageVersion) ?? false,
    };
    const chores = await this.#findChores(client, goal);
    const failures: string[] = [];
    this.#objectsLeft = chores.length;
    for (const chore of chores) {
      try {
        await this.#migrate(client, chore, goal);
        this.#objectsLeft -= 1;
      } catch (error) {
        signal.throwIfAborted();
        failures.push(`${keyOf(chore.ref)}: ${messageOf(error)}`);
      }
    }
    if (failures.length > 0) {
      const fields = { count: failures.length, objects: failures.slice(0, mostNamedInLog) };
      this.#log.warn(fields, 'some objects cannot be migrated, and will be tried again');
      return false;
    }
    return !goal.isRewriting || this.#trimStoredVersions(client, crd, storage.version);
  }

  #resource(version: string | undefined): ResourceDefinition | undefined {
    return resourcesOf(this.#versions).find((resource) => resource.version === version);
  }

  /** The list is read to its end first, because the token for its next page expires within minutes. */
  async #findChores(client: KubeClient, { storage, served, isRewriting }: Goal): Promise<Chore[]> {
    const chores: Chore[] = [];
    await client.listPages(storage, {}, (page) => {
      for (const object of page) {
        const { name, namespace, managedFields = [] } = object.metadata;
        const failedFrom = conversionFailure(storage, object)?.version;
        const hasUnservedManagers = managedFields.some(({ apiVersion }) => !served.has(apiVersion));
        if (isRewriting || failedFrom !== undefined || hasUnservedManagers) {
          chores.push({ ref: { name, namespace }, failedFrom, hasUnservedManagers });
        }
      }
    });
    return chores;
  }

  async #migrate(client: KubeClient, { ref, failedFrom, hasUnservedManagers }: Chore, goal: Goal): Promise<void> {
    try {
      if (hasUnservedManagers) await dropUnservedManagers(client, ref, goal);
      if (failedFrom !== undefined) await this.#convertAgain(client, ref, failedFrom, goal);
      else if (goal.isRewriting) await rewrite(client, goal.storage, ref);
    } catch (error) {
      if (!isNotFound(error)) throw error;
    }
  }

  /** The object or the conversion function may have been corrected since. */
  async #convertAgain(client: KubeClient, ref: ObjectRef, version: string, { storage, served }: Goal): Promise<void> {
    const source = this.#resource(version);
    if (source === undefined || !served.has(source.apiVersion)) {
      throw new Error(`its spec could not be converted from ${version}, which is no longer served`);
    }
    convertOrThrow(this.#versions, await client.get(source, ref), storage.apiVersion);
    await rewrite(client, source, ref);
  }

  /** The resource version makes this fail if the storage version has changed since the pass began. */
  async #trimStoredVersions(client: KubeClient, crd: StoredCrd, version: string): Promise<boolean> {
    const patch = {
      metadata: { resourceVersion: crd.metadata.resourceVersion },
      status: { storedVersions: [version] },
    };
    try {
      await client.patch(kinds.CustomResourceDefinition, crd.metadata, patch, 'status');
    } catch (error) {
      if (isConflict(error)) return false;
      throw error;
    }
    this.#log.info({ version }, 'every object is stored in one version');
    return true;
  }
}
