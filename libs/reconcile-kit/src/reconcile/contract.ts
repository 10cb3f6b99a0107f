import type { Logger } from 'pino';
import type { Informer } from '../cache/informer.ts';
import type { ApplyOptions, Named } from '../children/children.ts';
import type { KubeClient } from '../client/client.ts';
import type { Kind } from '../resources/kind.ts';
import type { KubeObject, ObjectRef } from '../resources/objects.ts';
import type { Unparsed } from '../resources/parse-spec.ts';
import type { LabelSelector } from '../resources/selectors.ts';
import type { CommonStatus, Finding } from '../status/conditions.ts';
import type { KubeEvent } from '../status/event-recorder.ts';
import type { Outcome } from './outcomes.ts';

export type StatusOf<T> = (T extends { status?: infer Status } ? NonNullable<Status> : object) & CommonStatus;

/**
 * What a reconciler is given for one run on one object. Most need only its first five members: `apply`, `read`,
 * `status`, `log` and `signal`.
 */
export interface Run<T extends KubeObject> {
  /**
   * Makes a child match its manifest, by server-side apply, and writes nothing if it already does.
   * The kind must be in `owns`. The namespace defaults to the owner's. Throws `NotOursError` for another's object.
   */
  apply<C extends KubeObject, M extends Named>(
    kind: Kind<C, M>,
    manifest: NoInfer<M>,
    options?: ApplyOptions<C>,
  ): Promise<C>;
  /** Reads another object from a cache. Until the next run, its change, arrival or deletion wakes this object. */
  read<Other extends KubeObject>(informer: Informer<Other>, ref: ObjectRef): Other | undefined;
  /** A draft, which starts as a copy of the object's status. It is written when the run ends, if it differs. */
  readonly status: StatusOf<T>;
  /** Carries the object's name and the run's id. */
  readonly log: Logger;
  /** Aborts at the run's end or deadline, on loss of the lease, and when a shutdown stops waiting. */
  readonly signal: AbortSignal;

  // More about children.

  /** As `apply`, but an existing child keeps its content, even if the cache lags. Use it for generated values. */
  applyOnce<C extends KubeObject, M extends Named>(
    kind: Kind<C, M>,
    manifest: NoInfer<M>,
    options?: ApplyOptions<C>,
  ): Promise<C>;
  /** One of this object's children, from the cache. */
  child<C extends KubeObject>(kind: Kind<C>, ref: ObjectRef): C | undefined;
  /** This object's children of a kind, from the cache. */
  children<C extends KubeObject>(kind: Kind<C>): C[];
  /** Deletes the children of these kinds that this run has not applied. Retained children stay. */
  prune(...kinds: Kind[]): Promise<void>;
  /** Deletes a child, retained or not, if it is ours. Returns whether it is gone; if not, its end wakes this object. */
  remove(kind: Kind, ref: ObjectRef): Promise<boolean>;

  // More about status.

  /** Sets a condition in the draft. `Ready`, `Reconciling` and `Stalled` follow from the outcome. */
  condition(finding: Finding): void;
  /** Removes conditions from the draft, once there is nothing to say about them. */
  dropConditions(...types: string[]): void;
  /** Records a Kubernetes Event. To stay silent when converged, call it only on a change. */
  event(event: KubeEvent): void;
  /**
   * Call it just before a step that cannot be undone, which `name` names in the log and the trace. When it returns, the
   * API server has confirmed that the object is current, and `fields` are in the stored status and in the draft. The rest
   * of the draft is not written. If the object was stale, the run starts again on the current one.
   */
  checkpoint(name: string, fields?: Partial<StatusOf<T>>): Promise<void>;

  // The world outside.

  /** Reads past the cache. Its calls fail once `signal` has aborted or the lease has lapsed. */
  readonly client: KubeClient;
  /** The date and time, by the manager's clock. */
  now(): Date;
  /** The annotation `reconcile.fluxcd.io/requestedAt` has a new value: skip any shortcut. */
  readonly requested: boolean;

  /**
   * Writes the whole draft now. If the object was stale, the run restarts.
   *
   * @deprecated Use `checkpoint`, which names what is recorded and why.
   */
  saveStatus(): Promise<void>;
  /**
   * Restarts the run on the API server's copy, unless the object given to this run is still current.
   *
   * @deprecated Use `checkpoint` with no fields.
   */
  confirmCurrent(): Promise<void>;
}

export type Reconciler<T extends KubeObject> = (object: T, run: Run<T>) => Outcome | Promise<Outcome>;

export interface ControllerOptions<T extends KubeObject> {
  /** Status is kept only for a kind from `defineResource`, and its spec is parsed before each run. */
  kind: Kind<T>;
  /** The `controller` label of metrics. Default: the kind, in lower case. */
  name?: string;
  /** Objects that are not ready are named in metrics. Set it to false for a kind that comes in bulk. Default true. */
  namedInMetrics?: boolean;
  /** Default: all namespaces. */
  namespace?: string;
  /** An object that stops matching is no longer seen, so it keeps its finalizer and children. */
  labelSelector?: LabelSelector;
  /** The kinds of its children. Only marked ones are cached, and a change to one wakes its owner. */
  owns?: Kind[];
  reconcile: Reconciler<T>;
  /** Added before the first `reconcile`, and removed when `cleanUp` returns `done`. It runs even while suspended. */
  finalizer?: {
    name: string;
    /** Like `reconcile`, it is only given a spec that parses. Until then the deletion is stalled, and status says why. */
    cleanUp: Reconciler<T>;
    /**
     * Called in place of `cleanUp` while the spec does not parse, for a clean-up that can do without it. Returning
     * nothing leaves the deletion stalled.
     */
    cleanUpInvalid?: (object: Unparsed<T>, run: Run<T>) => Outcome | undefined | Promise<Outcome | undefined>;
    /** An object for which this is false has no finalizer, and can be deleted with no controller. Default true. */
    isNeeded?: (object: T) => boolean;
  };
  /** Finalizers of a predecessor that this controller replaces. They are removed on sight, with no clean-up. */
  obsoleteFinalizers?: string[];

  /** Default: `spec.suspend` is true. */
  isSuspended?: (object: T) => boolean;
  /** Objects with one key go to one replica. It must not change for an object. Default: namespace and name. */
  shardKey?: (object: T) => string;
  /**
   * Under `shard` scaling, a replica lists, watches and caches only its share of the objects and their children, and
   * `controller.informer` holds only that share. Each object and child gets a label, which needs the right to patch it.
   * Default false.
   */
  shardCache?: boolean;
  /** Derives status fields, such as a phase, from the outcome. It also sees throws, suspension and invalid specs. */
  summarize?: (status: StatusOf<T>, outcome: Outcome, object: T, now: Date) => void;
  /** Status fields that are set to the time of each write, and so never cause one. */
  timestamps?: (keyof StatusOf<T> & string)[];
  /** Called after each status write, inside the run's span. */
  onStatusWritten?: (after: T, before: T) => void;

  /**
   * Names whose object it is, usually by its namespace. Tenants then take turns, and none holds more than half of the
   * workers that the others leave free, even if its runs hang. It is given the object before its spec is parsed.
   */
  tenantOf?: (object: T) => string | undefined;
  /** Default 16, or 32 with `tenantOf`, so that a tenant by itself still gets 16. */
  concurrency?: number;
  /** The deadline of a run. Default 2 minutes. */
  timeoutMs?: number;
  /** Every object that is not stalled is run this often. Default 10 hours. */
  resyncMs?: number;
}
