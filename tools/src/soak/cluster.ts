// The soak's access to Kubernetes. A change is repeated until it is taken, so what was asked for is never in doubt.
import { join } from 'node:path';
import { connectToNode, eventually, type LocalNode } from '@trimtab/local-cluster';
import { findCondition, type CommonStatus, type KubeObject } from '@trimtab/reconcile-kit';

export const node: LocalNode = connectToNode(join(process.env.TRIMTAB_STATE_DIR ?? '', 'cluster', 'node'));

export interface Reported extends KubeObject {
  status?: CommonStatus;
}

export interface Pod extends Reported {
  status: CommonStatus & {
    podIP?: string;
    containerStatuses?: { name: string; containerID?: string; state: { running?: object } }[];
  };
}

/** Outlasts any run of faults. */
export function patiently<T>(attempt: () => T | Promise<T>): Promise<T> {
  return eventually(attempt, { timeoutMs: 600_000, intervalMs: 1000 });
}

function orAbsent(error: unknown): undefined {
  if ((error as { status?: number }).status !== 404) throw error;
}

export function assertReady(object: Reported): void {
  const { status, message = 'it has no status', observedGeneration } = findCondition(object, 'Ready') ?? {};
  if (status !== 'True' || observedGeneration !== object.metadata.generation) {
    throw new Error(`${object.kind} ${object.metadata.name} is not ready: ${message}`);
  }
}

/** The objects of one kind in one namespace, or in none. */
export class Collection<T extends Reported = Reported> {
  readonly #type: { apiVersion: string; kind: string };
  readonly #path: string;

  constructor(apiVersion: string, kind: string, namespace?: string) {
    this.#type = { apiVersion, kind };
    const root = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    const plural = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
    this.#path = `${root}${namespace === undefined ? '' : `/namespaces/${namespace}`}/${plural}`;
  }

  async list(labelSelector = ''): Promise<T[]> {
    const path = `${this.#path}?labelSelector=${encodeURIComponent(labelSelector)}`;
    return (await patiently(() => node.request<{ items: T[] }>('GET', path))).items;
  }

  find(name: string): Promise<T | undefined> {
    return patiently(() => node.request<T>('GET', `${this.#path}/${name}`).catch(orAbsent));
  }

  /** Merges the fields into the object, or creates it from them. */
  async put(name: string, fields: object, labels: Record<string, string> = {}): Promise<void> {
    const body = { ...this.#type, metadata: { name, labels }, ...fields };
    await patiently(
      async () =>
        (await node.request('PATCH', `${this.#path}/${name}`, body).catch(orAbsent)) ??
        node.request('POST', this.#path, body),
    );
  }

  /** Deletes the object, and waits until it is gone. Its owner may have made another by then. */
  async remove(name: string): Promise<void> {
    const uid = (await this.find(name))?.metadata.uid;
    if (uid === undefined) return;
    await patiently(async () => {
      const object = await this.find(name);
      if (object?.metadata.uid !== uid) return;
      if (!object.metadata.deletionTimestamp) await node.request('DELETE', `${this.#path}/${name}`);
      throw new Error(`${object.kind} ${name} is not going: ${findCondition(object, 'Ready')?.message ?? ''}`);
    });
  }

  untilReady(name: string): Promise<T> {
    return patiently(async () => {
      const object = await this.find(name);
      if (!object) throw new Error(`There is no ${this.#type.kind} ${name}.`);
      assertReady(object);
      return object;
    });
  }

  async assertAllReady(labelSelector = ''): Promise<T[]> {
    const objects = await this.list(labelSelector);
    for (const object of objects) assertReady({ ...object, ...this.#type });
    return objects;
  }
}

export const namespaces: Collection = new Collection('v1', 'Namespace');

export async function readSecret(namespace: string, name: string): Promise<Record<string, string>> {
  const secrets = new Collection<Reported & { data: Record<string, string> }>('v1', 'Secret', namespace);
  const entries = Object.entries((await secrets.find(name))?.data ?? {});
  return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]));
}

/** The ids of the running containers of a name, or of any, in the pods that match. */
export async function runningContainers(labelSelector: string, name?: string): Promise<string[]> {
  const pods = await new Collection<Pod>('v1', 'Pod').list(labelSelector);
  return pods
    .flatMap(({ status }) => status.containerStatuses ?? [])
    .filter((container) => container.state.running && (name === undefined || container.name === name))
    .flatMap(({ containerID }) => containerID ?? []);
}
