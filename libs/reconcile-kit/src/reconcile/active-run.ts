import { trace } from '@opentelemetry/api';
import type { Logger } from 'pino';
import type { Informer } from '../cache/informer.ts';
import { Children, type ApplyOptions, type Named } from '../children/children.ts';
import type { OwnedKind } from '../children/owned-kind.ts';
import type { KubeClient } from '../client/client.ts';
import { isResourceDefinition } from '../resources/define-resource.ts';
import { sameJson } from '../resources/json.ts';
import type { Kind } from '../resources/kind.ts';
import { keyOf, type KubeObject, type ObjectRef } from '../resources/objects.ts';
import { withCondition, withOutcome, type CommonStatus, type Finding } from '../status/conditions.ts';
import type { EventRecorder, KubeEvent } from '../status/event-recorder.ts';
import { dateOf, type Clock } from '../time/clock.ts';
import type { ControllerOptions, Run, StatusOf } from './contract.ts';
import type { Dependencies } from './dependencies.ts';
import type { Outcome } from './outcomes.ts';
import type { Subject } from './subject.ts';

/** Set it to any new value, such as the time, to have an object reconciled now. Flux's tools use the same one. */
export const reconcileNowAnnotation = 'reconcile.fluxcd.io/requestedAt';

/** What all runs of one controller share. */
export interface RunSetting<T extends KubeObject> {
  options: ControllerOptions<T>;
  ownedKinds: ReadonlyMap<string, OwnedKind>;
  dependencies: Dependencies;
  recorder: EventRecorder;
  clock: Clock;
  onStatusWritten: (after: T, before: T) => void;
}

export interface RunScope<T extends KubeObject> {
  subject: Subject<T>;
  signal: AbortSignal;
  client: KubeClient;
  log: Logger;
  onWritten: (object: KubeObject) => void;
}

export class ActiveRun<T extends KubeObject> implements Run<T> {
  readonly signal: AbortSignal;
  readonly log: Logger;
  readonly client: KubeClient;
  readonly status: StatusOf<T>;
  readonly requested: boolean;
  readonly #setting: RunSetting<T>;
  readonly #subject: Subject<T>;
  readonly #children: Children;
  readonly #requestedAt: string | undefined;
  /** Two checkpoints at once would each take the other's write for a sign that the object is stale. */
  #lastCheckpoint: Promise<unknown> = Promise.resolve();

  constructor(setting: RunSetting<T>, { subject, signal, client, log, onWritten }: RunScope<T>) {
    const object = subject.current;
    this.signal = signal;
    this.log = log;
    this.client = client;
    this.status = (object.status ? structuredClone(object.status) : {}) as StatusOf<T>;
    this.#requestedAt = object.metadata.annotations?.[reconcileNowAnnotation];
    this.requested = this.#requestedAt !== undefined && this.#requestedAt !== this.status.lastHandledReconcileAt;
    this.#setting = setting;
    this.#subject = subject;
    this.#children = new Children(object, client, setting.ownedKinds, onWritten);
  }

  condition(finding: Finding): void {
    const { generation } = this.#subject.current.metadata;
    this.status.conditions = withCondition(this.status.conditions ?? [], finding, generation, this.now());
  }

  dropConditions(...types: string[]): void {
    if (this.status.conditions)
      this.status.conditions = this.status.conditions.filter(({ type }) => !types.includes(type));
  }

  checkpoint(name: string, fields: Partial<StatusOf<T>> = {}): Promise<void> {
    const checkpoint = this.#lastCheckpoint.then(() => this.#checkpoint(name, structuredClone(fields)));
    this.#lastCheckpoint = checkpoint.catch(() => undefined);
    return checkpoint;
  }

  now(): Date {
    return dateOf(this.#setting.clock);
  }

  async saveStatus(): Promise<void> {
    await this.#writeStatus(this.client);
  }

  confirmCurrent(): Promise<void> {
    return this.#subject.confirmCurrent(this.client);
  }

  event(event: KubeEvent): void {
    this.#setting.recorder.record(this.#subject.current, event);
  }

  read<Other extends KubeObject>(informer: Informer<Other>, ref: ObjectRef): Other | undefined {
    this.#setting.dependencies.add(keyOf(this.#subject.current.metadata), informer, ref);
    return informer.get(ref);
  }

  apply<C extends KubeObject, M extends Named>(kind: Kind<C, M>, manifest: M, options?: ApplyOptions<C>): Promise<C> {
    return this.#children.apply<C>(kind, manifest, { ...options });
  }

  applyOnce<C extends KubeObject, M extends Named>(
    kind: Kind<C, M>,
    manifest: M,
    options?: ApplyOptions<C>,
  ): Promise<C> {
    return this.#children.apply<C>(kind, manifest, { ...options, once: true });
  }

  child<C extends KubeObject>(kind: Kind<C>, ref: ObjectRef): C | undefined {
    return this.#children.get(kind, ref);
  }

  children<C extends KubeObject>(kind: Kind<C>): C[] {
    return this.#children.list(kind);
  }

  async prune(...kinds: Kind[]): Promise<void> {
    await Promise.all(kinds.map((kind) => this.#children.prune(kind)));
  }

  remove(kind: Kind, ref: ObjectRef): Promise<boolean> {
    return this.#children.remove(kind, ref);
  }

  /** The one exit for status. It takes its own client, because the run's is dead after a time-out. */
  async conclude(outcome: Outcome, client: KubeClient): Promise<void> {
    const object = this.#subject.current;
    const { generation } = object.metadata;
    if (!isResourceDefinition(this.#setting.options.kind)) return;
    const common: CommonStatus = this.status;
    common.conditions = withOutcome(common.conditions ?? [], outcome, generation, this.now());
    common.observedGeneration = generation;
    if (this.requested && outcome.type !== 'suspended') common.lastHandledReconcileAt = this.#requestedAt;
    this.#setting.options.summarize?.(this.status, outcome, object, this.now());
    await this.#writeStatus(client);
  }

  async #checkpoint(name: string, fields: Partial<StatusOf<T>>): Promise<void> {
    const before = this.#subject.current;
    const status = this.#stampedIfChanged({ ...before.status, ...fields });
    if (status) await this.#subject.writeStatusIfCurrent(this.client, status);
    else await this.#subject.confirmCurrent(this.client);
    Object.assign(this.status, fields);
    trace.getActiveSpan()?.addEvent('checkpoint', { name });
    this.log.debug({ checkpoint: name }, 'passed a checkpoint');
    if (status) this.#setting.onStatusWritten(this.#subject.current, before);
  }

  async #writeStatus(client: KubeClient): Promise<void> {
    const before = this.#subject.current;
    const status = this.#stampedIfChanged(this.status);
    if (status === undefined) return;
    await this.#subject.writeStatus(client, status);
    this.#setting.onStatusWritten(this.#subject.current, before);
  }

  /** What to write, or nothing if the stored status differs from `status` in no more than its `timestamps`. */
  #stampedIfChanged(status: object): object | undefined {
    const { timestamps = [] } = this.#setting.options;
    const stamped = (unstamped: object | undefined, time?: string): object => ({
      ...unstamped,
      ...Object.fromEntries(timestamps.map((field) => [field, time])),
    });
    if (sameJson(stamped(status), stamped(this.#subject.current.status))) return undefined;
    return stamped(status, this.now().toISOString());
  }
}
