// The instance's side: it asks for the archive that its spec describes, and gives its pods the way in.
import { isOutcome, kinds, messageOf, retry, sameJson, SecretData, type Outcome } from '@trimtab/reconcile-kit';
import { bytesOf } from '../api/fields.ts';
import { SupabaseArchive, type ArchiveSpec } from '../api/supabase-archive.ts';
import { ensureNamespace, passphraseOf, reconcileVolume, storeAt } from '../backups/stores.ts';
import type { InstanceContext } from '../operator/context.ts';
import { namesOf } from '../stack/layout.ts';
import { volumeSize } from '../stack/member-names.ts';
import { metadata } from '../stack/network.ts';
import type { Project } from '../stack/project.ts';
import { accessSecret } from './access.ts';
import { currentArchive, isEnabled, securePresent, serverNameOf } from './archives.ts';
import { archivesFolder, folderName, isEncrypted } from './folders.ts';
import { sealProjectFile, type ProjectFile } from './project-file.ts';
import { closeReader } from './reader.ts';
import { reportArchive } from './report-archive.ts';
import {
  accessTo,
  entriesOf,
  readBucket,
  readServerSecret,
  serverSettings,
  type ServerSecret,
} from './server-secret.ts';

function modeOf(
  { instance, operator }: InstanceContext,
  { paused, names }: Project,
  isReleased: boolean,
): ArchiveSpec['mode'] {
  // A primary archives its last segment as it stops.
  if (paused && operator.podsOf(names).length === 0) return 'Paused';
  return isEnabled(instance) && !isReleased ? 'Archiving' : 'FilesOnly';
}

function projectFileOf({ run }: InstanceContext, { names, ingress, state, keys, adopted }: Project): ProjectFile {
  const { rotations = {} } = run.status;
  const manifest = {
    projectName: names.project,
    hosts: ingress.hosts,
    chartVersion: state.chartVersion,
    rotations,
    adopted,
  };
  return { formatVersion: 1, manifest, keys };
}

/** Past the cache if need be, since a new key would lock the pods out until they have it. */
async function storedSecret({ run }: InstanceContext, spec: ArchiveSpec): Promise<ServerSecret | undefined> {
  const ref = { namespace: spec.store.namespace, name: serverNameOf(spec) };
  const found = run.child(kinds.Secret, ref) ?? (await run.client.find(kinds.Secret, ref));
  return readServerSecret(found && new SecretData(found));
}

/** The current archive if it is in the right place and has this passphrase, and else the next one. */
async function wantedSpec(
  context: InstanceContext,
  project: Project,
  passphrase: string | undefined,
  mode: ArchiveSpec['mode'],
): Promise<ArchiveSpec> {
  const { instance, run, operator } = context;
  const { name, uid } = instance.metadata;
  const { retentionDays = 7, intervalHours = 24, fullEveryDays = 7 } = instance.spec.backup?.archive ?? {};
  const common = {
    instanceRef: { name, uid },
    projectName: project.names.project,
    projectNamespace: project.names.namespace,
    mode,
    policy: { retentionDays, intervalHours, fullEveryDays },
  };
  const storeNamed = (folder: string): ArchiveSpec['store'] =>
    storeAt(instance, project.backupNamespace, `${archivesFolder(undefined, name)}/${folder}`);

  const current = currentArchive(instance, operator)?.spec;
  if (current && sameJson(current.store, storeNamed(current.store.path.split('/').at(-1) ?? ''))) {
    const stored = await storedSecret(context, current);
    const hasKey = stored
      ? stored.passphrase === passphrase
      : isEncrypted(current.store.path) === (passphrase !== undefined);
    if (hasKey) return { ...current, ...common };
  }
  const earlier = operator.archivesOf(name).filter(({ spec }) => spec.instanceRef.uid === uid);
  const number = (earlier.at(-1)?.spec.number ?? 0) + 1;
  return { ...common, number, store: storeNamed(folderName(run.now(), uid, number, passphrase !== undefined)) };
}

/** It has no owner, so that it outlives the instance. Those that it replaces are only kept from then on. */
async function requestArchive(
  { instance, run, operator }: InstanceContext,
  { names }: Project,
  spec: ArchiveSpec,
): Promise<void> {
  const { name: instanceName, uid } = instance.metadata;
  const name = `${instanceName.slice(0, 200)}-${uid.slice(0, 8)}-${spec.number}`;
  const live = operator.archives.get({ name });
  if (!live) await run.client.create(SupabaseArchive, { metadata: { name, labels: names.labels }, spec });
  else if (!sameJson(live.spec, spec)) await run.client.patch(SupabaseArchive, { name }, { spec });
  for (const other of operator.archivesOf(instanceName)) {
    if (other.spec.instanceRef.uid === uid && other.spec.number < spec.number && other.spec.mode !== 'Replaced')
      await run.client.patch(SupabaseArchive, other.metadata, { spec: { mode: 'Replaced' } });
  }
}

async function applyArchive(
  context: InstanceContext,
  project: Project,
  mode: ArchiveSpec['mode'],
): Promise<Outcome | undefined> {
  const { instance, run, operator } = context;
  const { names } = project;
  const { s3, encryptionKeySecretRef } = instance.spec.backup ?? {};
  const bucket = s3 && (await readBucket(run, operator, names.namespace, s3));
  if (isOutcome(bucket)) return bucket;
  const passphrase =
    encryptionKeySecretRef && (await passphraseOf(run, operator, names.namespace, encryptionKeySecretRef));
  if (isOutcome(passphrase)) return passphrase;

  const spec = await wantedSpec(context, project, passphrase, mode);
  const { store, policy } = spec;
  const earlier = await storedSecret(context, spec);
  if (!earlier) await ensureNamespace(run.client, store.namespace);
  await requestArchive(context, project, spec);
  const secret = {
    settings: await serverSettings(operator.settings, { root: store.path, readOnly: false, bucket }, earlier),
    passphrase,
    project: await sealProjectFile(projectFileOf(context, project), passphrase, earlier?.project),
  };
  // Both are retained, so that a run which ends early prunes neither.
  const server = { name: serverNameOf(spec), namespace: store.namespace, labels: names.labels };
  await run.apply(kinds.Secret, { metadata: server, stringData: entriesOf(secret) }, { retain: true });
  const stringData = accessSecret(accessTo(`${server.name}.${server.namespace}.svc`, secret), {
    enabled: isEnabled(instance),
    retentionDays: policy.retentionDays,
    maxQueueBytes: Math.floor(bytesOf(volumeSize(project.components.database)) / 4),
  });
  await run.apply(kinds.Secret, { metadata: metadata(names, names.of('archive')), stringData }, { retain: true });
  return reconcileVolume(run, operator, { instance, layout: project, store });
}

/**
 * Call it before the members' pods are made: the kubelet takes a minute to bring them a Secret that comes later.
 * Whatever goes wrong is only reported, because a database must run without its archive.
 */
export async function reconcileArchive(
  context: InstanceContext,
  project: Project,
  { isReleased }: { isReleased: boolean },
): Promise<void> {
  if (project.components.database.external) return;
  const obstacle = await applyArchive(context, project, modeOf(context, project, isReleased)).catch(
    (error: unknown) => {
      context.run.signal.throwIfAborted();
      return retry('ArchiveNotApplied', messageOf(error));
    },
  );
  if (!isReleased) reportArchive(context, obstacle);
}

/** For an instance that is being deleted, before its pods go. Its archive stays. */
export async function leaveArchive(context: InstanceContext): Promise<void> {
  const { instance, run, operator } = context;
  const names = namesOf(instance.spec);
  await closeReader(context);
  if (!run.child(kinds.Secret, metadata(names, names.of('archive')))) return;
  await securePresent(run, operator, instance);
  await run.remove(kinds.Secret, metadata(names, names.of('archive')));
}
