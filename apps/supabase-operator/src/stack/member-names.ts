import type { DatabaseState } from '../api/database-state.ts';
import type { DatabaseSpec } from '../api/supabase-database.ts';
import { namesOf, type Names } from './layout.ts';
import type { Project } from './project.ts';

export const memberLabel = 'supacontrol.io/member';

export const roleLabel = 'supacontrol.io/role';

/** A member of the database is a one-pod StatefulSet and a claim, both of this name. */
export function memberName(names: Names, member: number): string {
  return names.of(`db-${member}`);
}

export function memberImage({ image, update }: DatabaseState, member: number): string {
  return update?.members.includes(member) ? update.image : image;
}

export function volumeSize({ components }: Pick<Project, 'components'>): string | number {
  return components.database.volume?.size ?? '10Gi';
}

/** A folder of its own, because initdb refuses one that holds lost+found. */
export function dataVolume(
  { names, adopted }: Pick<Project, 'names' | 'adopted'>,
  member: number,
): { claim: string; subPath?: string | undefined } {
  return (
    (member === 0 ? adopted?.volumes.database : undefined) ?? {
      claim: memberName(names, member),
      subPath: 'postgres-data',
    }
  );
}

export function memberNames({ projectName, namespace }: Pick<DatabaseSpec, 'projectName' | 'namespace'>): Names {
  return namesOf({ projectName, adopt: { release: '', namespace } });
}
