import { isOutcome, retry, stalled, type Outcome } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { interpret, refuseExistingData, type OpenedBackup } from '../backups/restore.ts';
import { locationOf } from '../backups/stores.ts';
import type { InstanceContext } from '../operator/context.ts';
import { namesOf } from '../stack/layout.ts';
import { currentArchive, securePresent } from './archives.ts';
import { planRecovery, refuseTime } from './plan-recovery.ts';
import { openProjectFile, type ProjectFile } from './project-file.ts';
import { openReader, readerAccess } from './reader.ts';
import { askServer, readCatalog, type Asked } from './requests.ts';
import { findArchive, type ArchiveSource } from './sources.ts';

async function readProjectFile(reader: Asked, location: string): Promise<ProjectFile | Outcome> {
  const stored = await askServer(reader, '/project', z.object({ project: z.string() }));
  if ('error' in stored) return retry('ArchiveNotReadable', `${location} cannot be read. ${stored.error}`);
  const { passphrase } = reader.secret;
  const cause =
    passphrase === undefined ? 'has no file `project` that this operator can read' : 'was encrypted with another key';
  return (await openProjectFile(stored.project, passphrase)) ?? stalled('RestoreFailed', `${location} ${cause}.`);
}

/** Returns the time up to which a source that still runs has archived all, if it has. */
async function secureSource(
  { run, operator }: InstanceContext,
  { archive }: ArchiveSource,
): Promise<number | undefined> {
  const live = archive && operator.instances.get({ name: archive.spec.instanceRef.name });
  if (!live || currentArchive(live, operator)?.metadata.uid !== archive.metadata.uid) return undefined;
  const now = run.now().getTime();
  return (await securePresent(run, operator, live)) ? now : undefined;
}

/** The first step of a restore from an archive: the keys, which must be there before Postgres starts, and the plan. */
export async function openArchive(context: InstanceContext): Promise<OpenedBackup | Outcome> {
  const { instance, run } = context;
  const { spec, metadata } = instance;
  const { time, schemaOnly } = spec.database?.restoreFrom ?? {};
  const source = refuseTime(time) ?? (await refuseExistingData(context)) ?? (await findArchive(context));
  if (isOutcome(source)) return source;
  const location = locationOf(source.store);
  const reader = await openReader(context, source);
  if (isOutcome(reader)) return reader;
  const project = await readProjectFile(reader, location);
  if (isOutcome(project)) return project;

  const securedAt = await secureSource(context, source);
  const catalog = await readCatalog(reader, { isFresh: true });
  if ('error' in catalog) return retry('ArchiveNotReadable', `${location} cannot be read. ${catalog.error}`);
  const request = { time, askedAt: metadata.creationTimestamp };
  const route = planRecovery(request, { catalog, archive: source.archive, securedAt }, run.now().getTime());
  if (isOutcome(route)) return route;
  const opened = interpret(
    { ...project, manifest: { ...project.manifest, postgresVersion: route.postgresVersion } },
    spec,
    location,
  );
  if (isOutcome(opened)) return opened;
  const plan = {
    ...route,
    secret: readerAccess(namesOf(spec)),
    isCopy: opened.restore.hosts === undefined,
    schemaOnly,
  };
  return { ...opened, restore: { ...opened.restore, plan } };
}
