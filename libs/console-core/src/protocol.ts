// What the console's page and its server say to each other.
import type { KubeObject, LabelSelector } from '@trimtab/reconcile-kit/objects';
import type { DNSZone } from './kinds.ts';
import type { Manifest } from './manifests.ts';
import type { RecordManifest } from './records.ts';

export type LoginMethod = 'link' | 'oidc' | 'token';

export interface SignedIn {
  user: string;
  /** The kinds of Trimtab that the cluster serves. */
  kinds: string[];
  seesAllNamespaces: boolean;
  /** Namespaces in which the user may list one of those kinds, as far as the server can guess them. */
  namespaces: string[];
}

export interface SessionInfo {
  methods: LoginMethod[];
  signedIn?: SignedIn | undefined;
  /** Why the last login failed. */
  failure?: string | undefined;
}

export interface Access {
  verb: 'get' | 'list' | 'create' | 'patch' | 'delete';
  /** With its group, as in `dnszones.bindy.firestoned.io`. */
  resource: string;
  namespace?: string | undefined;
  name?: string | undefined;
}

export interface Watch {
  kind: string;
  namespace?: string | undefined;
  labelSelector?: LabelSelector | undefined;
  fieldSelector?: string | undefined;
  /** The others are only counted, so that an overview does not load every record of every zone. */
  onlyNeedingAttention?: boolean | undefined;
}

/** Starts a watch, or with no `watch` ends it. */
export interface WatchRequest {
  id: number;
  watch?: Watch | undefined;
}

export type WatchNews =
  | { type: 'list'; objects: KubeObject[]; total: number }
  /** With no `object`, it is gone, or no longer selected. */
  | { type: 'change'; uid: string; object?: KubeObject | undefined; total: number }
  /** `code` is the API server's, or 502 if that did not answer. The watch is tried again, and then sends a `list`. */
  | { type: 'failure'; code: number; message: string };

export type WatchMessage = (WatchNews & { id: number }) | { type: 'heartbeat' };

/** Whether a failure may pass by itself. An API server that is starting, or is busy, answers 429. */
export function isOutage(code: number): boolean {
  return code >= 500 || code === 429;
}

/** A link that has died in silence shows only by the lack of these. */
export const heartbeatMs = 5000;

/** The fields of the form for a record, as typed. */
export interface RecordFields {
  name: string;
  type: string;
  values: string;
  ttl: string;
}

export interface RecordCheck {
  problems: Partial<RecordFields>;
  /** Set if there are no problems. The manifest has no namespace and no labels yet. */
  result?: { manifest: RecordManifest; served: string[] } | undefined;
}

export interface ZonePreview {
  zone: Manifest<DNSZone['spec']>;
  records: RecordManifest[];
  leftOut: { line: string; cause: string }[];
  warnings: string[];
}

/** The largest zone file that the console imports. */
export const mostZoneFileBytes = 4 * 2 ** 20;
