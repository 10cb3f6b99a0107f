// Plays the kubelet, Patroni, Postgres and the backup Jobs for one project, on an API server with no node. It is
// stricter than they are: any member that runs takes a free lock, so starting the wrong one first loses rows.
import { expect } from '@jest/globals';
import { findCondition, hasCode, kinds, type KubeClient, type ObjectOf } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { SupabaseBackup } from '../../src/api/supabase-backup.ts';
import type { Phase } from '../../src/api/supabase-instance.ts';
import type { Fleet } from './fleet.ts';

type Pod = ObjectOf<typeof kinds.Pod>;
type Job = ObjectOf<typeof kinds.Job>;
interface Volume {
  id?: string;
  rows: string[];
}
interface Running {
  pod: Pod;
  volume: Volume | undefined;
  /** `released` is a member of version 0.1.0. */
  mode: string;
}

const backupNamespace = 'supabase-backups';
const templateAnnotation = 'test.example/template';
let lastId = 7_000_000_000;

const succeeded = (name: string, message: string) => ({
  ...{ name, image: 'any', imageID: '', ready: false, restartCount: 0 },
  state: { terminated: { exitCode: 0, message } },
});

export class SimulatedNode {
  /** The pods, by name, whose processes have ended for good. */
  readonly dead = new Set<string>();
  /** The pods that report WAL which the primary lacks. */
  readonly ahead = new Set<string>();
  /** The Jobs whose name starts with one of these are left running. */
  readonly heldJobs = new Set<string>();
  /** The name of each member's pod, each time that one was made. */
  readonly started: string[] = [];
  /** The rows that each backup holds, by its name. */
  readonly dumps = new Map<string, string[]>();
  readonly namespace: string;
  readonly #fleet: Fleet;
  readonly #client: KubeClient;
  readonly #name: string;
  /** By the uid of their claims. */
  readonly #volumes = new Map<string, Volume>();
  #members: Running[] = [];
  #leader: Running | undefined;

  constructor(fleet: Fleet, name: string) {
    this.#fleet = fleet;
    this.#client = fleet.client;
    this.#name = name;
    this.namespace = `supa-${name}`;
  }

  /** Runs the node until the check passes. */
  until<T>(check: () => T | Promise<T>): Promise<T> {
    return eventually(() => this.#tick().then(check), {
      intervalMs: 100,
    });
  }

  /** Runs the node until the instance is in this phase, with these members. */
  inPhase(phase: Phase, ...members: string[]) {
    return this.until(async () => {
      const instance = await this.#fleet.get(this.#name);
      const { status, metadata } = instance;
      const found = status?.database?.members?.map(({ name, role, state }) => `${name} ${role} ${state}`);
      const message = findCondition(instance, 'Ready')?.message;
      expect([status?.phase, status?.observedGeneration, found, message]).toEqual([
        phase,
        metadata.generation,
        members,
        message,
      ]);
      return instance;
    });
  }

  /** As a client of the Service `db`. */
  write(row: string): Promise<void> {
    return this.until(() => {
      expect(this.#leader?.mode).toMatch(/serving|released/);
      this.#leader!.volume!.rows.push(row);
    }).then(() => this.until(() => undefined));
  }

  /** What each member that runs holds now. */
  async rows(): Promise<Record<string, string>> {
    await this.until(() => undefined);
    return Object.fromEntries(this.#members.map(({ pod, volume }) => [pod.metadata.name, volume?.rows.join() ?? '']));
  }

  async #tick(): Promise<void> {
    await this.#fleet.startPods(this.namespace, [kinds.Deployment]);
    await this.#runStatefulSets();
    await this.#runMembers();
    await this.#runJobs();
  }

  async #runStatefulSets(): Promise<void> {
    const { namespace } = this;
    const [workloads, pods, claims] = await Promise.all([
      this.#client.list(kinds.StatefulSet, { namespace }),
      this.#client.list(kinds.Pod, {
        namespace,
        labelSelector: { matchLabels: { 'app.kubernetes.io/component': 'database' } },
      }),
      this.#client.list(kinds.PersistentVolumeClaim, { namespace }),
    ]);
    // No controller manager runs, which would let go of a claim that is not in use.
    for (const { metadata } of claims.filter((claim) => claim.metadata.deletionTimestamp))
      await this.#client.patch(kinds.PersistentVolumeClaim, metadata, { metadata: { finalizers: null } });

    const templates = new Map(
      workloads
        .filter(({ spec }) => spec!.replicas === 1)
        .map(({ metadata, spec }) => [`${metadata.name}-0`, spec!.template]),
    );
    const isCurrent = ({ metadata }: Pod) =>
      metadata.annotations![templateAnnotation] === JSON.stringify(templates.get(metadata.name));
    for (const { metadata } of pods.filter((pod) => !isCurrent(pod))) await this.#client.delete(kinds.Pod, metadata);

    const members: Running[] = [];
    for (const [name, template] of templates) {
      let pod = pods.find((each) => each.metadata.name === name && isCurrent(each));
      if (!pod) {
        const annotations = { ...template.metadata!.annotations, [templateAnnotation]: JSON.stringify(template) };
        const spec = {
          nodeName: `${namespace}-${name}`,
          terminationGracePeriodSeconds: 0,
          containers: [{ name: 'database', image: template.spec!.containers[0]!.image }],
        };
        pod = await this.#client.create(kinds.Pod, {
          metadata: { namespace, name, labels: template.metadata!.labels, annotations },
          spec,
        });
        this.started.push(name);
      }
      const claimName = template.spec!.volumes!.find((volume) => volume.name === 'data')!.persistentVolumeClaim!
        .claimName;
      const uid = claims.find(({ metadata }) => metadata.name === claimName && !metadata.deletionTimestamp)?.metadata
        .uid;
      if (uid && !this.#volumes.has(uid)) this.#volumes.set(uid, { rows: [] });
      const mode = template.spec!.containers[0]!.env?.find((each) => each.name === 'MEMBER_MODE')?.value ?? 'released';
      members.push({ pod, volume: this.#volumes.get(uid ?? ''), mode });
    }
    this.#members = members;

    for (const { metadata, spec, status } of workloads) {
      const isReady = members.some(
        ({ pod }) => pod.metadata.name === `${metadata.name}-0` && pod.status?.conditions?.[0]?.status === 'True',
      );
      const [replicas, ready] = [spec!.replicas, Number(isReady)];
      if (status?.observedGeneration === metadata.generation && (status?.readyReplicas ?? 0) === ready) continue;
      const counts = { replicas, updatedReplicas: replicas, readyReplicas: ready, availableReplicas: ready };
      await this.#client.patch(
        kinds.StatefulSet,
        metadata,
        { status: { observedGeneration: metadata.generation, ...counts } },
        'status',
      );
    }
  }

  async #runMembers(): Promise<void> {
    const maps = await this.#client.list(kinds.ConfigMap, { namespace: this.namespace });
    const map = (key: string) => maps.find(({ metadata }) => metadata.name === `db-${key}`);
    const settings = JSON.parse(map('config')?.data?.['settings.json'] ?? '{}');
    const initialized = map('config')?.metadata.annotations?.initialize;
    const expected = settings.systemIdentifier ?? initialized;
    const alive = this.#members.filter(({ pod, volume }) => volume && !this.dead.has(pod.metadata.name));
    for (const { pod, volume, mode } of alive) {
      if (mode === 'released') volume!.id ??= releasedIdentifier;
      if (mode === 'loading' || (!expected && settings.primary === pod.metadata.name)) volume!.id ??= String(++lastId);
    }

    const isFit = ({ pod, volume, mode }: Running) =>
      mode === 'released'
        ? pod.metadata.labels!['supacontrol.io/role'] === 'primary'
        : mode !== 'loading' &&
          volume!.id !== undefined &&
          volume!.id === (expected ?? volume!.id) &&
          volume!.id === (initialized ?? volume!.id) &&
          !this.ahead.has(pod.metadata.name);
    const fit = alive.filter(isFit);
    const asked = map('failover')?.metadata.annotations;
    const holder = fit.find(({ pod }) => pod.metadata.uid === this.#leader?.pod.metadata.uid);
    const mayTakeOver = ({ pod }: Running) =>
      pod.metadata.name === asked?.member && (asked.leader ?? holder?.pod.metadata.name) === holder?.pod.metadata.name;
    const leader = (this.#leader = fit.find(mayTakeOver) ?? holder ?? fit.at(-1));
    const followers = alive.filter(
      (each) =>
        leader &&
        each !== leader &&
        each.mode !== 'loading' &&
        !this.ahead.has(each.pod.metadata.name) &&
        (each.volume!.id ?? leader.volume!.id) === leader.volume!.id,
    );
    for (const { volume } of followers) Object.assign(volume!, structuredClone(leader!.volume));

    const annotate = async (key: string, annotations: Record<string, string | null>) => {
      const now = map(key)?.metadata;
      if (now && Object.entries(annotations).some(([name, value]) => (now.annotations?.[name] ?? null) !== value))
        await this.#client.patch(kinds.ConfigMap, now, { metadata: { annotations } });
    };
    const patroni = leader?.mode === 'released' ? undefined : leader;
    await annotate('failover', { member: null, leader: null });
    await annotate('leader', {
      leader: patroni?.pod.metadata.name ?? null,
      renewTime: '2100-01-01T00:00:00Z',
      ttl: '20',
    });
    await annotate('sync', { sync_standby: followers.map(({ pod }) => pod.metadata.name).join() || null });
    if (patroni) await annotate('config', { initialize: patroni.volume!.id! });
    for (const member of this.#members) {
      const role = member === leader ? 'primary' : followers.includes(member) ? 'replica' : undefined;
      await this.#report(member, role, alive.includes(member), expected);
    }
  }

  async #report(
    { pod, volume, mode }: Running,
    role: string | undefined,
    isAlive: boolean,
    expected: unknown,
  ): Promise<void> {
    const { metadata, status } = pod;
    const report = JSON.stringify({
      role,
      state: role === 'replica' ? 'streaming' : role ? 'running' : 'stopped',
      systemIdentifier: role && volume!.id,
      version: '17.6',
      isAhead: this.ahead.has(metadata.name),
      refusesData: expected !== undefined && volume?.id !== expected,
      parameters: { refused: {}, pending: [] },
    });
    // A dead member's last report stays as it was.
    if (
      isAlive &&
      (mode === 'serving' || mode === 'private') &&
      metadata.annotations!['supacontrol.io/report'] !== report
    )
      await this.#client.patch(kinds.Pod, metadata, { metadata: { annotations: { 'supacontrol.io/report': report } } });
    const ready = role !== undefined || (isAlive && mode === 'loading');
    if (status?.conditions?.[0]?.status === (ready ? 'True' : 'False')) return;
    const containerStatuses = [
      { name: 'database', image: 'any', imageID: '', ready, restartCount: 0, state: { running: {} } },
    ];
    const conditions = [{ type: 'Ready', status: ready ? 'True' : 'False' }];
    await this.#client.patch(
      kinds.Pod,
      metadata,
      { status: { phase: 'Running', conditions, containerStatuses } },
      'status',
    );
  }

  /** What the Job's containers leave as their last words, or nothing while it cannot do its work. */
  async #resultOf({ metadata }: Job): Promise<string | undefined> {
    if (metadata.name.startsWith('backup-')) {
      if (!this.#leader) return undefined;
      this.dumps.set(metadata.ownerReferences![0]!.name, [...this.#leader.volume!.rows]);
      return JSON.stringify({ sizeBytes: 1, checksum: 'sha256:0', postgresVersion: '17.6' });
    }
    if (!metadata.name.startsWith('restore-')) return '';
    const server = this.#members.find(({ mode, volume }) => mode === 'loading' && volume?.id)?.volume;
    const job = JSON.stringify(await this.#client.get(kinds.Job, metadata));
    const backup = (await this.#client.list(SupabaseBackup)).find(
      ({ status }) => status?.store && job.includes(status.store.path),
    );
    if (server) server.rows = [...this.dumps.get(backup!.metadata.name)!];
    return server?.id;
  }

  async #runJobs(): Promise<void> {
    const labelSelector = { matchLabels: { 'supacontrol.io/instance': this.#name } };
    for (const job of await this.#client.list(kinds.Job, { labelSelector })) {
      const { metadata, spec, status } = job;
      if (status?.succeeded || [...this.heldJobs].some((start) => metadata.name.startsWith(start))) continue;
      const message = await this.#resultOf(job);
      if (message === undefined) continue;
      const { labels } = spec!.template.metadata!;
      const { initContainers = [], containers } = spec!.template.spec!;
      const names = [...initContainers, ...containers].map(({ name }) => name);
      const ownerReferences = [{ apiVersion: 'batch/v1', kind: 'Job', name: metadata.name, uid: metadata.uid }];
      const pod = {
        namespace: metadata.namespace ?? backupNamespace,
        name: `job-${metadata.uid}`,
        labels,
        ownerReferences,
      };
      await this.#client
        .create(kinds.Pod, { metadata: pod, spec: { containers: names.map((name) => ({ name, image: 'any' })) } })
        .catch((error) => (hasCode(error, 409) ? undefined : Promise.reject(error)));
      const containerStatuses = names.map((name) => succeeded(name, message));
      await this.#client.patch(kinds.Pod, pod, { status: { phase: 'Succeeded', containerStatuses } }, 'status');
      await this.#client.patch(kinds.Job, metadata, { status: { succeeded: 1 } }, 'status');
    }
  }
}

export const releasedIdentifier = '6000000000';
