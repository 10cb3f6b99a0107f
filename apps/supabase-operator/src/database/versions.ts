import type { Versions } from '../api/database-state.ts';
import { imageSets } from '../stack/image-sets.ts';

/** The numbers that an image's tag starts with: Postgres' major and minor version, then the build's. */
function versionOf(image: string): number[] {
  return /:v?(\d+(?:\.\d+)*)[^/:]*$/.exec(image.replace(/@.*/, ''))?.[1]?.split('.').map(Number) ?? [];
}

export function sameVersions(one: Versions, other: Versions): boolean {
  return one.chartVersion === other.chartVersion && one.image === other.image;
}

/** A tag that names no version is taken for a minor update, and left for Postgres to judge. */
export function isMajorUpgrade(from: Versions, to: Versions): boolean {
  const [[before], [after]] = [versionOf(from.image), versionOf(to.image)];
  return before !== undefined && after !== undefined && after > before;
}

/** Why existing data cannot be taken from one to the other. */
export function updateRefusal(from: Versions, to: Versions): string | undefined {
  const sets = [...imageSets.keys()];
  const [before, after] = [versionOf(from.image), versionOf(to.image)];
  const firstChange = before.findIndex((part, index) => part !== (after[index] ?? part));
  const byRestore = 'Put it back. To get there, create another instance of that version with database.restoreFrom';
  if ((after[firstChange] ?? 0) < (before[firstChange] ?? 0))
    return `${from.image} to ${to.image} is a downgrade. ${byRestore}.`;
  if (sets.indexOf(to.chartVersion) >= sets.indexOf(from.chartVersion)) return undefined;
  const sense = 'and the services cannot undo their migrations';
  return `chartVersion ${from.chartVersion} to ${to.chartVersion} is a downgrade, ${sense}. ${byRestore}, from a backup of that time.`;
}
