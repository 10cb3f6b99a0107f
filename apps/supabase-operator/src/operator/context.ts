import type { Informer, kinds, ObjectOf, ObjectRef, Reservations, Run } from '@trimtab/reconcile-kit';
import type { SupabaseArchive } from '../api/supabase-archive.ts';
import type { SupabaseBackup } from '../api/supabase-backup.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { SupabaseRestore } from '../api/supabase-restore.ts';
import type { Settings } from '../settings.ts';
import { instanceLabel, type Names } from '../stack/layout.ts';
import type { Pod, Stack } from '../stack/objects.ts';
import type { Project } from '../stack/project.ts';
import type { InstanceMetrics } from './metrics.ts';
import type { ReferenceReader } from './references.ts';

/** What runs read beside their own object and its children. */
export interface OperatorContext {
  settings: Settings;
  /** The operator's own. */
  namespace: string;
  /** Tests of an upgrade put another version's in its place. */
  render: (project: Project, options?: { databaseOnly?: boolean }) => Stack;
  reservations: Reservations<SupabaseInstance>;
  references: ReferenceReader;
  metrics: InstanceMetrics;
  instances: Informer<SupabaseInstance>;
  backups: Informer<SupabaseBackup>;
  archives: Informer<SupabaseArchive>;
  restores: Informer<SupabaseRestore>;
  pods: Informer<Pod>;
  /** Only whether each is cordoned. */
  nodes: Informer<ObjectOf<typeof kinds.Node>>;
  storageClasses: Informer<ObjectOf<typeof kinds.StorageClass>>;
  /** A project's pods in its namespace that have not ended. */
  podsOf: (names: Names) => Pod[];
  /** All that have its labels, in any namespace. */
  podsOfProject: (project: string) => Pod[];
  /** The instances whose status has this host. */
  publishersOf: (host: string) => SupabaseInstance[];
  podsOwnedBy: (uid: string) => Pod[];
  /** The backups of this very instance, oldest first, but for those that are being deleted. */
  backupsOf: (instanceUid: string) => SupabaseBackup[];
  /** Of all instances that have had this name, oldest first. */
  archivesOf: (instance: string) => SupabaseArchive[];
  /** Those in the operator's namespace, and those of its team's project, oldest first. */
  restoresOf: (instance: SupabaseInstance) => SupabaseRestore[];
  /** The instance that runs a SupabaseProject, or that an administrator has labelled for it. */
  instanceOfProject: (project: ObjectRef) => SupabaseInstance | undefined;
  /** The backups of a namespace's projects, also of deleted ones. */
  backupsOfTeam: (namespace: string) => SupabaseBackup[];
  /** What a SupabaseProjectBackup of this namespace and name stands for. */
  teamBackup: (ref: ObjectRef) => SupabaseBackup | undefined;
}

export interface InstanceContext {
  instance: SupabaseInstance;
  run: Run<SupabaseInstance>;
  operator: OperatorContext;
}

export const projectOfPod = ({ metadata }: Pod): string => metadata.labels?.[instanceLabel] ?? '';
