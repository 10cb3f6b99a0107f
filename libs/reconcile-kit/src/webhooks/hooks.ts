// What users write: the functions that default and validate a kind, and what those are given.
import type { Logger } from 'pino';
import type { KubeClient } from '../client/client.ts';
import type { Manifest } from '../resources/kind.ts';
import type { KubeObject, ManifestMetadata } from '../resources/objects.ts';
import type { LabelSelector } from '../resources/selectors.ts';
import type { DeepPartial } from '../versions/define-versions.ts';

export interface AdmissionRequest<T> {
  /** Refuses the request. `field` is a path such as `spec.schedule`. The user gets all refusals at once. */
  refuse: (message: string, field?: string) => void;
  /** Has kubectl print a warning, whether or not the request is refused. */
  warn: (message: string) => void;
  /** The stored object, unless this is a create. Its spec is parsed if it can be, and otherwise as it is stored. */
  readonly old: T | undefined;
  readonly user: { username?: string; uid?: string; groups?: string[]; extra?: Record<string, string[]> };
  /** Nothing will be stored, so the hook must change nothing either. */
  readonly dryRun: boolean;
  /** Aborts when the API server has stopped waiting. */
  readonly signal: AbortSignal;
  /** Its calls end with `signal`. */
  readonly client: KubeClient;
  readonly log: Logger;
}

/** An object before the API server has validated it. With `generateName`, it has no name yet. */
export type Draft<T> = Omit<T, 'metadata' | 'spec'> & { metadata: Partial<ManifestMetadata> } & {
  [Name in keyof T as Name & 'spec']: DeepPartial<T[Name]>;
};

export interface CallingOptions {
  /** What the API server does if no replica answers, or a hook throws. Default `Fail`. */
  failurePolicy?: 'Fail' | 'Ignore';
  /** From 1 to 30. Default 10. */
  timeoutSeconds?: number;
  /**
   * Default: every namespace for a resource from `defineResource`. For any other kind, all but `kube-system` and the
   * manager's own, where a webhook that is down could keep itself from being started again.
   */
  namespaceSelector?: LabelSelector;
  objectSelector?: LabelSelector;
}

export interface AdmissionHooks<T extends KubeObject> extends CallingOptions {
  /** Changes the draft of a create or update in place. It may be called again on its own result. */
  setDefaults?: (draft: Draft<T>, request: AdmissionRequest<T>) => void | Promise<void>;
  /** Checks a create or update, after all defaults and the CRD's own rules. */
  validate?: (object: Manifest<T>, request: AdmissionRequest<T>) => void | Promise<void>;
  /** Checks a deletion, also one by the garbage collector or of a whole namespace. */
  validateDeletion?: (object: T, request: AdmissionRequest<T>) => void | Promise<void>;
}
