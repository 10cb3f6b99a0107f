// An archive's folder is `archives/<instance>/<when it began>-<start of the instance's uid>-<number>[-encrypted]`.
import { timestamp } from '@trimtab/reconcile-kit';

const archiveFolder = /(^|\/)archives\/[^/]+\/\d{8}T\d{6}Z-[\da-f]{8}-\d+(-encrypted)?\/?$/;

const compact = (time: Date | number): string => timestamp(time).replace(/[-:]/g, '');

export const isArchiveFolder = (path: string): boolean => archiveFolder.test(path);

export const isEncrypted = (path: string): boolean => /-encrypted\/?$/.test(path);

/** Where all archives are of the instances that had this name. */
export const archivesFolder = (prefix: string | undefined, instance: string): string =>
  [...(prefix ?? '').split('/').filter(Boolean), 'archives', instance].join('/');

export function folderName(began: Date, uid: string, number: number, encrypted: boolean): string {
  return `${compact(began)}-${uid.slice(0, 8)}-${number}${encrypted ? '-encrypted' : ''}`;
}

const nameOf = (path: string): string => path.split('/').at(-1) ?? '';

export function beginningOf(path: string): number {
  return Date.parse(nameOf(path).replace(/^(....)(..)(..T..)(..)(..Z).*/, '$1-$2-$3:$4:$5'));
}

/**
 * For each instance that had the name, its last archive that began before that time. If none did, the first of all, which
 * can tell how far back a restore goes.
 */
export function foldersAt(folders: string[], time: string | undefined): string[] {
  const archives = folders
    .filter(isArchiveFolder)
    .map((path) => path.replace(/\/$/, ''))
    .sort();
  const begun = archives.filter((path) => time === undefined || beginningOf(path) < Date.parse(time));
  const lastOfEach = new Map(begun.map((path) => [nameOf(path).split('-')[1], path]));
  return begun.length > 0 ? [...lastOfEach.values()] : archives.slice(0, 1);
}
