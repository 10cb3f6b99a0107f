import { defineResource, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import type { Components } from './components.ts';
import type { AddedMetadata, KeyRef } from './fields.ts';
import { databaseStateSchema, memberSchema, type DatabaseState, type Versions } from './database-state.ts';
import type { Health } from './health.ts';
import type { Adopted } from './instance-record.ts';
import type { RecoveryPlan } from './supabase-archive.ts';

/** Where the rows come from that replace a database's. */
type DataSource =
  /** The dump or the server that the instance's `database.restoreFrom` names. */
  | { type: 'restoreFrom' }
  /** A SupabaseBackup. */
  | { type: 'backup'; name: string; encryptionKeySecretRef?: KeyRef | undefined }
  /** An archive of WAL, at a time. */
  | { type: 'archive'; plan: RecoveryPlan };

/** Carried out once for each `id`. Withdrawing it before the new data is verified returns to the old. */
export interface RestoreRequest {
  id: string;
  source: DataSource;
}

/** All that a database follows from, with the operator's defaults filled in. The wanted versions are its own fields. */
export interface DatabaseSpec extends Versions {
  instanceRef: { name: string; uid: string };
  projectName: string;
  namespace: string;
  /** The instance's `spec.database`. */
  postgres: Omit<Components['database'], 'image' | 'external' | 'restoreFrom'>;
  podMetadata?: AddedMetadata | undefined;
  toolsImage: string;
  adoptedVolumes?: Pick<Adopted['volumes'], 'database' | 'databaseConfig'> | undefined;
  jwtExpirySeconds: number;
  cluster: { domain: string; openshift: boolean };
  /** Keyed digests of the database's password, and of the values that `postgres.env` refers to. They wake the reconciler. */
  digests: { password: string; env: string };
  /** In `closing`, the instance is being deleted, and only its last backup reaches the primary. */
  activity: 'serving' | 'paused' | 'closing';
  /** The instance's `backup.beforeUpdate`. */
  backupBeforeUpdate: boolean;
  restore?: RestoreRequest | undefined;
  /** Each new value lets members be restarted for a change that comes only from a newer operator. */
  updateRequest?: number | undefined;
  /** What was known of the data when this object was made. It is read only while there is no status. */
  seed: DatabaseState;
}

/** What replaces the data: a restore, or the database's own dump under another major version. */
export interface Replacement extends RestoreRequest, Versions {
  purpose: 'restore' | 'upgrade';
}

interface Doubts {
  /** The members that were unverified when the stop began. The stop itself makes all replicas so. */
  unverified?: number[] | undefined;
}

/** docs/supabase/database.md has the diagram. */
export type DatabasePhase =
  /** The primary runs alone, so that no replica that is behind can take its place. */
  | { name: 'Starting'; since: string }
  | { name: 'Running' }
  | { name: 'SwitchingOver'; to: number; since: string; cause: 'promote' | 'roll' | 'drain'; isForced: boolean }
  /** The replicas stop first, so that stopping the primary is no failover. */
  | ({ name: 'Stopping'; cause: 'restart' | 'pause' | 'replace' | 'promote' } & Doubts)
  | { name: 'Paused' }
  /** Only a backup reaches the primary: the last one, or the one that a major upgrade is made from. */
  | { name: 'Securing' }
  /** A new PersistentVolumeClaim is filled and verified. The old ones are not touched. */
  | ({ name: 'Filling'; replacement: Replacement; dataGeneration: number; stoppedAt: string } & Doubts);

/** The way back from new data that has not served yet. The instance goes on seeing `state` meanwhile. */
export interface Fallback {
  state: DatabaseState;
  filling: Extract<DatabasePhase, { name: 'Filling' }>;
  /** Why it is being taken. */
  error?: string | undefined;
}

/** Only the operator writes this kind, from fields that the API server has checked on the instance. */
function unchecked<T>(description: string): z.ZodType<T> {
  return z.looseObject({}).describe(description) as unknown as z.ZodType<T>;
}

export const SupabaseDatabase = defineResource({
  group: 'supacontrol.qubitquilt.com',
  version: 'v1alpha1',
  kind: 'SupabaseDatabase',
  plural: 'supabasedatabases',
  // Whoever can write it can have the operator make any pod, so it is not in the project's namespace.
  scope: 'Cluster',
  description: "Internal: the Postgres of the SupabaseInstance of this name. Change the instance's spec, never this.",
  spec: unchecked<DatabaseSpec>('Derived from the instance. Its form may change in any version.'),
  status: z.object({
    phase: unchecked<DatabasePhase>('The step that the database is at.'),
    state: databaseStateSchema.describe('What was decided. Each step is recorded here before it is carried out.'),
    fallback: unchecked<Fallback>('What to return to, if the data that was just filled does not come to serve.'),
    mode: z
      .enum(['serving', 'private'])
      .describe('What the members were started as. Only Jobs reach a `private` one, and its pg_cron is off.'),
    health: z
      .array(unchecked<Health>('Of a member that should run.'))
      .describe('Why members are not ready, for the instance to show.'),
    observedAt: z
      .string()
      .describe('When the members were seen as they are listed. It moves only with another change.'),
    members: z.array(memberSchema).describe('The primary and its replicas.'),
    renderedFrom: unchecked<DatabaseSpec>("The spec that the members' pods follow from, unless they are being rolled."),
    awaitingUpdate: z.array(z.string()).describe('The members that a newer operator would restart.'),
    notices: z.array(z.string()).describe('What the spec asks in vain.'),
  }),
  columns: [
    { name: 'Phase', jsonPath: '.status.phase.name' },
    { name: 'Primary', jsonPath: '.status.state.primary', type: 'integer' },
  ],
});

export type SupabaseDatabase = ObjectOf<typeof SupabaseDatabase>;
