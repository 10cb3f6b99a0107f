// A real control plane, real `named` pods, and short ways to make and await this app's objects.
import { deepStrictEqual } from 'node:assert';
import { endpointsStatusShape } from '@trimtab/event-bus';
import {
  defineResource,
  findCondition,
  KubeClient,
  kinds,
  toCrd,
  type CommonStatus,
  type Kind,
  type KubeObject,
  type ObjectRef,
} from '@trimtab/reconcile-kit';
import {
  eventually,
  reservePort,
  startApp,
  startControlPlane,
  type AppOptions,
  type ControlPlane,
  type RunningApp,
} from '@trimtab/testbed';
import type { RecordSpecs, RecordType } from '@trimtab/zone-data/specs';
import type { RecordType as QueryType } from 'dns-packet';
import { z } from 'zod';
import { resources } from '../src/api/index.ts';
import { recordKinds, type DnsRecord } from '../src/api/records.ts';
import { Bind9Instance, type Instance } from '../src/api/servers.ts';
import { DNSZone, type Zone } from '../src/api/zone.ts';
import { app } from '../src/app.ts';
import { query, type Reply } from './named.ts';
import { soaRecord } from './soa-record.ts';
import { startKubelet, type RunningPod, type StandInKubelet } from './stand-in-kubelet.ts';

/** Only the part of the kind that other domains may know. */
export const Supabase = defineResource({
  group: 'supacontrol.qubitquilt.com',
  version: 'v1alpha1',
  kind: 'SupabaseInstance',
  plural: 'supabaseinstances',
  scope: 'Cluster',
  categories: ['endpoint-sources'],
  spec: z.object({}),
  status: z.object(endpointsStatusShape),
});

export const onMain = { instances: [{ name: 'main' }] };

export function address(name: string, ...ipv4Addresses: string[]): RecordSpecs['A'] {
  return { name, ipv4Addresses };
}

export function messageOf(object: Managed, type = 'Ready'): string | undefined {
  return findCondition(object, type)?.message;
}

type Metadata = Partial<KubeObject['metadata']>;
type Managed = KubeObject & { status?: CommonStatus };

export class World {
  readonly plane: ControlPlane;
  readonly client: KubeClient;
  readonly kubelet: StandInKubelet;
  /** The app's settings. */
  readonly env: Record<string, string>;
  readonly #release: () => void;
  readonly #controllers: RunningApp[] = [];

  private constructor(plane: ControlPlane, { port, release }: { port: number; release: () => void }) {
    this.plane = plane;
    this.client = KubeClient.connect({ name: 'test', kubeconfig: plane.kubeconfig });
    this.kubelet = startKubelet(this.client);
    this.env = { HOST: '127.0.0.1', PRIMARY_PORTS: `${port},${port + 1}` };
    this.#release = release;
  }

  static async start(): Promise<World> {
    const plane = await startControlPlane({
      crds: [...resources, Supabase].map(toCrd),
      controllerManager: ['--controllers=deployment,replicaset,garbagecollector,serviceaccount'],
    });
    return new World(plane, await reservePort());
  }

  /** Starts a replica in this process. It ends with the world, if not before. */
  async startController({ env, ...options }: Partial<AppOptions> = {}): Promise<RunningApp> {
    const controller = await startApp(app, {
      kubeconfig: this.plane.kubeconfig,
      env: { ...this.env, POD_NAME: `replica-${this.#controllers.length}`, ...env },
      ...options,
    });
    this.#controllers.push(controller);
    return controller;
  }

  /** Spares the next replica the wait for a crashed one's Lease to expire. */
  async releaseLease(): Promise<void> {
    await this.plane.request('DELETE', '/apis/coordination.k8s.io/v1/namespaces/default/leases');
  }

  async stop(): Promise<void> {
    await Promise.all(this.#controllers.map((controller) => controller.stop()));
    await this.kubelet.stop();
    await this.client.close();
    await this.plane.stop();
    this.#release();
  }

  async namespace(name: string): Promise<void> {
    await this.client.apply(kinds.Namespace, { metadata: { name } });
    await eventually(() => this.client.get(kinds.ServiceAccount, { namespace: name, name: 'default' }));
  }

  instance(
    namespace: string,
    name: string,
    spec: Partial<Instance['spec']> = {},
    metadata: Metadata = {},
  ): Promise<Instance> {
    return this.client.apply(Bind9Instance, {
      metadata: { namespace, name, ...metadata },
      spec: { role: 'primary', ...spec },
    });
  }

  /** A zone whose object is named like it, and which selects the records labelled with that name. */
  zone(namespace: string, zoneName: string, spec: Partial<Zone['spec']> = {}, metadata: Metadata = {}): Promise<Zone> {
    const recordsFrom = [{ selector: { matchLabels: { zone: metadata.name ?? zoneName } } }];
    return this.client.apply(DNSZone, {
      metadata: { namespace, name: zoneName, ...metadata },
      spec: { zoneName, soaRecord, recordsFrom, ...spec },
    });
  }

  record<T extends RecordType>(
    { metadata: zone }: Zone,
    type: T,
    name: string,
    spec: RecordSpecs[T],
    metadata: Metadata = {},
  ): Promise<DnsRecord> {
    return this.client.apply(recordKinds[type], {
      metadata: { namespace: zone.namespace, name, labels: { zone: zone.name }, ...metadata },
      spec,
    });
  }

  read<T extends KubeObject>({ kind, metadata }: T): Promise<T> {
    return this.client.get(this.#kindNamed<T>(kind), metadata);
  }

  patch<T extends KubeObject>({ kind, metadata }: T, patch: object, subresource?: string): Promise<T> {
    return this.client.patch(this.#kindNamed<T>(kind), metadata, patch, subresource);
  }

  async delete({ kind, metadata }: KubeObject): Promise<void> {
    await this.client.delete(this.#kindNamed(kind), metadata);
  }

  /** Waits until `Ready`, about the current spec, is true, or is false for the given reason. */
  reaches<T extends Managed>(object: T, wanted = 'Ready'): Promise<T> {
    return eventually(async () => {
      const current = await this.read(object);
      const ready = findCondition(current, 'Ready');
      const state = ready?.status === 'True' ? 'Ready' : ready?.reason;
      if (state === wanted && ready?.observedGeneration === current.metadata.generation) return current;
      const pods = String(this.kubelet.lastFailure());
      throw new Error(
        `${object.kind} ${object.metadata.name} is not ${wanted}: ${JSON.stringify(ready)}. Last pod failure: ${pods}`,
      );
    });
  }

  /** The port of the instance's first ready pod. */
  portOf({ namespace = '', name }: ObjectRef): number {
    const ready = this.kubelet.podsOf(namespace, name).find(({ isReady }) => isReady);
    if (!ready) throw new Error(`${name} has no ready pod`);
    return ready.named.port;
  }

  async ask({ metadata }: { metadata: ObjectRef }, name: string, type?: QueryType): Promise<Reply> {
    return query(this.portOf(metadata), name, type);
  }

  /** Waits until an instance answers with just this data, in any order, or with this error. */
  async expectAnswer(
    instance: { metadata: ObjectRef },
    name: string,
    wanted: string[] | string,
    type?: QueryType,
  ): Promise<void> {
    await eventually(async () => {
      const { rcode, data } = await this.ask(instance, name, type);
      deepStrictEqual({ [name]: rcode === 'NOERROR' ? data.map(String).sort() : rcode }, { [name]: wanted });
    });
  }

  /** Waits until the instance is ready with as many pods as before, all of them new. */
  async replaced(instance: Instance, former: readonly RunningPod[]): Promise<RunningPod[]> {
    const { namespace = '', name } = instance.metadata;
    const pods = await eventually(() => {
      const running = this.kubelet.podsOf(namespace, name);
      deepStrictEqual(
        running.map((pod) => pod.isReady && !former.includes(pod)),
        former.map(() => true),
      );
      return running;
    });
    await this.reaches(instance);
    return pods;
  }

  #kindNamed<T extends KubeObject>(name: string): Kind<T> {
    return [...resources, Supabase, ...Object.values(kinds)].find(({ kind }) => kind === name) as Kind<T>;
  }
}
