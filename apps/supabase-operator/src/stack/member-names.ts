import type { Components } from '../api/components.ts';
import type { DatabaseState } from '../api/database-state.ts';
import type { VolumeSource } from '../api/instance-record.ts';
import type { DatabaseSpec } from '../api/supabase-database.ts';
import { namesOf, type Names } from './layout.ts';

export const memberLabel = 'supacontrol.io/member';

export const roleLabel = 'supacontrol.io/role';

/** A member of the database is a one-pod StatefulSet and a claim, both of this name. */
export function memberName(names: Names, member: number): string {
  return names.of(`db-${member}`);
}

export function memberImage({ image, update }: DatabaseState, member: number): string {
  return update?.members.includes(member) ? update.image : image;
}

export function volumeSize({ volume }: Pick<Components['database'], 'volume'>): string | number {
  return volume?.size ?? '10Gi';
}

/** A folder of its own, because initdb refuses one that holds lost+found. `adopted` is a Helm release's volume. */
export function dataVolume(
  names: Names,
  member: number,
  { dataGeneration = 0, adopted }: { dataGeneration?: number | undefined; adopted?: VolumeSource | undefined },
): VolumeSource {
  if (adopted && member === 0 && dataGeneration === 0) return adopted;
  const suffix = dataGeneration === 0 ? '' : `-v${dataGeneration}`;
  return { claim: memberName(names, member) + suffix, subPath: 'postgres-data' };
}

export function memberNames({ projectName, namespace }: Pick<DatabaseSpec, 'projectName' | 'namespace'>): Names {
  return namesOf({ projectName, adopt: { namespace } });
}
