import type { DatabaseState, Versions } from '../api/database-state.ts';
import type { Adopted } from '../api/instance-record.ts';
import type { DatabaseSpec } from '../api/supabase-database.ts';
import type { InstanceSpec } from '../api/supabase-instance.ts';
import type { InstanceContext } from '../operator/context.ts';
import { referencesOf } from '../operator/references.ts';
import { jwtExpirySeconds } from '../services/auth.ts';
import { databaseToolsImage, imageSet } from '../stack/image-sets.ts';
import type { Layout } from '../stack/layout.ts';
import { digest } from '../stack/pod-template.ts';
import type { Project } from '../stack/project.ts';

/** `recorded` is the set that the instance has used so far, which it keeps unless the spec names another. */
export function wantedVersions(
  spec: InstanceSpec,
  { components, defaultImageSet }: Layout,
  known: { recorded: string | undefined; adopted: Adopted | undefined },
): Versions {
  const chartVersion = spec.chartVersion || (known.recorded ?? defaultImageSet);
  // Data files suit only the Postgres that wrote them, so no default image applies to adopted ones.
  const image =
    spec.database?.image ??
    known.adopted?.postgresImage ??
    components.database.image ??
    imageSet(chartVersion).database;
  return { chartVersion, image };
}

export function firstState(versions: Versions): DatabaseState {
  return { ...versions, primary: 0, memberNumbers: [0] };
}

/** The part of a database's spec that says what Postgres is to be like. */
export function configurationOf(
  spec: InstanceSpec,
  project: Project,
): Pick<DatabaseSpec, keyof Versions | 'postgres' | 'podMetadata' | 'jwtExpirySeconds' | 'digests'> {
  const { components, adopted, state, keys, referenced } = project;
  const { image, external, restoreFrom, ...postgres } = components.database;
  const values = referencesOf(components, 'database').map(
    ({ kind, name, key = '' }) => referenced[kind].get(name)?.[key],
  );
  return {
    ...wantedVersions(spec, project, { recorded: state.chartVersion, adopted }),
    postgres,
    podMetadata: spec.podMetadata,
    jwtExpirySeconds: jwtExpirySeconds(project),
    digests: { password: digest(project, keys['postgres-password']), env: digest(project, values) },
  };
}

export function databaseSpecOf(
  { instance: { metadata, spec }, operator }: InstanceContext,
  project: Project,
  requests: Pick<DatabaseSpec, 'restore' | 'updateRequest' | 'seed'>,
): DatabaseSpec {
  const { names, adopted, images, clusterDomain, openshift } = project;
  const resting = spec.paused ? 'paused' : 'serving';
  return {
    instanceRef: { name: metadata.name, uid: metadata.uid },
    projectName: names.project,
    namespace: names.namespace,
    ...configurationOf(spec, project),
    toolsImage: databaseToolsImage(images, operator.settings),
    adoptedVolumes: adopted && { database: adopted.volumes.database, databaseConfig: adopted.volumes.databaseConfig },
    cluster: { domain: clusterDomain, openshift },
    activity: metadata.deletionTimestamp ? 'closing' : resting,
    backupBeforeUpdate: spec.backup?.beforeUpdate !== false,
    ...requests,
  };
}
