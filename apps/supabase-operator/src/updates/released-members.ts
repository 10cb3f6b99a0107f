// Version 0.1.0 ran Postgres without Patroni. Until such a project moves, its database's objects are kept as copies.
import type { kinds, ManifestOf } from '@trimtab/reconcile-kit';
import { componentLabel } from '../stack/layout.ts';
import { memberLabel, memberName } from '../stack/member-names.ts';
import { digest } from '../stack/pod-template.ts';
import type { Project } from '../stack/project.ts';
import type { HeldManifest, Manifests } from './plan-update.ts';

type StatefulSet = Required<Pick<ManifestOf<typeof kinds.StatefulSet>, 'spec'>>;

/** Separates the objects of such a database from all others. They are of no more use once the project has moved. */
export function splitReleased(
  manifests: Manifests,
  { state, components }: Project,
): { released: Manifests; others: Manifests } {
  const isOwnDatabase = (manifest?: HeldManifest): boolean =>
    !components.database.external && manifest?.metadata.labels?.[componentLabel] === 'database';
  const entries = Object.entries(manifests);
  const released = state.engine ? [] : entries.filter(([, manifest]) => isOwnDatabase(manifest));
  return {
    released: released.some(([id]) => id.startsWith('StatefulSet/')) ? Object.fromEntries(released) : {},
    others: Object.fromEntries(entries.filter(([, manifest]) => !isOwnDatabase(manifest))),
  };
}

export const releasedMemberNames = (released: Manifests): string[] =>
  Object.keys(released).flatMap((id) => /^StatefulSet\/(.*)/.exec(id)?.[1] ?? []);

function editMembers(released: Manifests, edit: (spec: StatefulSet['spec'], name: string) => void): Manifests {
  const copy = structuredClone(released);
  for (const name of releasedMemberNames(copy)) edit((copy[`StatefulSet/${name}`] as StatefulSet).spec, name);
  return copy;
}

/**
 * The two changes that cannot wait for the move. A paused project takes no backup. And the move's backup logs in with
 * the new password, which these members set only as they start.
 */
export function followSpec(released: Manifests, project: Project, isPasswordNew: boolean): Manifests {
  return editMembers(released, (spec) => {
    spec.replicas = project.paused ? 0 : 1;
    const { metadata } = spec.template;
    if (metadata && isPasswordNew)
      metadata.annotations = {
        ...metadata.annotations,
        'supacontrol.io/inputs': digest(project, project.keys['postgres-password']),
      };
  });
}

/** For the last backup: the primary restarts with pg_cron off, and only `db-private` leads to it. */
export function closed(released: Manifests, { names, state }: Project): Manifests {
  const { [`Service/${names.of('db')}`]: service, ...rest } = editMembers(released, (spec, name) => {
    const isPrimary = name === memberName(names, state.primary);
    spec.replicas = Number(isPrimary);
    if (isPrimary) spec.template.spec?.containers[0]?.args?.push('-c', 'cron.launch_active_jobs=off');
  });
  if (!service) return rest;
  const name = names.of('db-private');
  const selector = { ...names.labels, [componentLabel]: 'database', [memberLabel]: String(state.primary) };
  return {
    ...rest,
    [`Service/${name}`]: { metadata: { ...service.metadata, name }, spec: { ...service.spec, selector } },
  };
}
