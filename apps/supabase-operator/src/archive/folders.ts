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

/** The last one that began before that time. With none, the first can tell how far back a restore goes. */
export function folderAt(folders: string[], time: string | undefined): string | undefined {
  const archives = folders
    .filter(isArchiveFolder)
    .map((path) => path.replace(/\/$/, ''))
    .sort();
  const hasBegun = (path: string): boolean =>
    time === undefined || (path.split('/').at(-1) ?? '') < compact(Date.parse(time));
  return archives.findLast(hasBegun) ?? archives[0];
}
