// What people do with a project. A team's SupabaseProject and an administrator's SupabaseInstance take the same jobs.
import type { Kind, ObjectRef } from '@trimtab/reconcile-kit/objects';
import { SupabaseBackup, SupabaseInstance, SupabaseProject, SupabaseProjectBackup, SupabaseRestore } from './kinds.ts';
import { manifestFor, type Manifest, type Patch } from './manifests.ts';

export type Project = SupabaseProject | SupabaseInstance;
export type Backup = SupabaseProjectBackup | SupabaseBackup;
export type ProjectPatch = Patch<SupabaseProject['spec']>;
export type RotatedKey = keyof NonNullable<NonNullable<SupabaseProject['status']>['rotations']>;

/** What to go back to. A copy with neither is of the present. */
export interface RestorePoint {
  time?: string | undefined;
  backup?: string | undefined;
}

export interface CopyOptions extends RestorePoint {
  name: string;
  schemaOnly?: boolean | undefined;
  expiresAfter?: string | undefined;
}

export interface NewProject extends ObjectRef {
  className?: string | undefined;
  replicas?: number | undefined;
  volumeSize?: string | undefined;
}

/** On an instance or a backup that belongs to a team's project. */
export const projectLabel = 'supacontrol.io/project';

export function isInstance(project: Project): project is SupabaseInstance {
  return project.kind === SupabaseInstance.kind;
}

/** The CRD has the same rule, but the API server's refusal names no field. */
export function problemOfName(name: string): string | undefined {
  return /^[a-z0-9]([a-z0-9-]{0,41}[a-z0-9])?$/.test(name)
    ? undefined
    : 'Use up to 43 lower-case letters, digits and hyphens, with no hyphen at either end.';
}

export function newProject({ name, namespace, className, replicas, volumeSize }: NewProject): Manifest {
  const volume = volumeSize === undefined ? undefined : { size: volumeSize };
  const database = replicas === undefined && volume === undefined ? undefined : { replicas, volume };
  return manifestFor(SupabaseProject, { name, namespace }, { className, database });
}

/** A copy takes no settings from its source, so it is given those without which the data would not fit or open. */
export function copyOf(source: Project, { name, time, backup, schemaOnly, expiresAfter }: CopyOptions): Manifest {
  const storage = source.spec.storage?.volume && { volume: source.spec.storage.volume };
  const volume = source.spec.database?.volume;
  if (isInstance(source)) {
    const restoreFrom = backup ? { backup } : { instance: source.metadata.name, time, schemaOnly };
    const database = { volume, image: source.spec.database?.image, restoreFrom };
    const { ingressDomain, ingressClass } = source.spec;
    const { encryptionKeySecretRef } = source.spec.backup ?? {};
    const encryption = encryptionKeySecretRef && { backup: { encryptionKeySecretRef } };
    const settings = { chartVersion: source.status?.chartVersion, ingressDomain, ingressClass, ...encryption };
    return manifestFor(SupabaseInstance, { name }, { projectName: name, ...settings, database, storage });
  }
  return manifestFor(
    SupabaseProject,
    { name, namespace: source.metadata.namespace },
    {
      className: source.spec.className,
      expiresAfter,
      cloneFrom: backup ? undefined : { project: source.metadata.name, time, schemaOnly },
      database: backup ? { volume, restoreFrom: { backup } } : volume && { volume },
      storage,
    },
  );
}

/** What someone should know before they make a copy. */
export function copyNotices(source: Project, { backup }: RestorePoint): string[] {
  const key = isInstance(source) ? source.spec.backup?.encryptionKeySecretRef : undefined;
  const muted = isInstance(source)
    ? "The copy's webhooks, cron jobs and subscriptions are off. To switch the first two on, run select supabase_copy.resume('webhooks'), and the same with 'cron'."
    : 'The copy sends no mail, fires no webhook and runs no cron job, until you set sendMail, fireWebhooks and runCronJobs in its spec.cloneFrom.';
  return [
    backup
      ? "A copy of a backup keeps the database's webhooks, which call the same addresses. In a copy of a moment they are off."
      : muted,
    key && `The copy's backups are encrypted as its source's are. Create the Secret ${key.name} in its namespace too.`,
  ].filter((notice) => typeof notice === 'string');
}

/** Such as `shop-20270105-093000`. */
export function nameAt({ metadata }: Project, now: Date): string {
  return `${metadata.name}-${now.toISOString().slice(0, 19).replaceAll(/[-:]/g, '').replace('T', '-')}`;
}

export function backupKindOf(project: Project): Kind<Backup> {
  return isInstance(project) ? SupabaseBackup : SupabaseProjectBackup;
}

export function newBackup(project: Project, name: string): Manifest {
  const { namespace, name: of } = project.metadata;
  return isInstance(project)
    ? manifestFor(SupabaseBackup, { name }, { instanceRef: { name: of } })
    : manifestFor(SupabaseProjectBackup, { name, namespace }, { projectRef: { name: of } });
}

/** The operator honours the restore of an instance only in its own namespace. */
export function newRestore(project: Project, name: string, point: RestorePoint, operatorNamespace: string): Manifest {
  const ref = { name: project.metadata.name };
  const target = isInstance(project) ? { instanceRef: ref } : { projectRef: ref };
  const namespace = project.metadata.namespace ?? operatorNamespace;
  return manifestFor(SupabaseRestore, { name, namespace }, { ...target, ...point });
}

export function isAbout(project: Project, { spec }: Backup | SupabaseRestore): boolean {
  const { instanceRef, projectRef }: SupabaseRestore['spec'] = spec;
  return (isInstance(project) ? instanceRef : projectRef)?.name === project.metadata.name;
}

/** A manifest may have lost the counter that was last acted on, and only a higher one rotates. */
export function rotation({ spec, status }: Project, key: RotatedKey): ProjectPatch {
  return { keys: { rotate: { [key]: Math.max(spec.keys?.rotate?.[key] ?? 0, status?.rotations?.[key] ?? 0) + 1 } } };
}

/** What deleting it does to its data. */
export function deletionNotice(project: Project): string {
  if (isInstance(project) && project.spec.deletionPolicy === 'Retain')
    return 'Its pods and DNS names are removed. Its volumes and keys stay, since its deletionPolicy is Retain.';
  if (isInstance(project) && project.spec.database?.external)
    return 'Its pods, files, keys and DNS names are removed, with no last backup. Its external database stays.';
  // A project's class may have switched it off too, which only its status tells.
  const isOff =
    project.spec.backup?.finalBackup === false ||
    (!isInstance(project) && project.status?.backup?.finalBackup === false);
  const backup = isOff
    ? 'No last backup is taken, since backup.finalBackup is false.'
    : 'A last backup is taken first.';
  return `Its pods, data, keys and DNS names are removed. ${backup}`;
}
