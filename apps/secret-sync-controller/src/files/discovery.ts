import { posix } from 'node:path';

export const fileNames = {
  dotenv: 'application.secrets.env',
  yaml: 'application.secrets.yaml',
  properties: 'application.properties',
} as const;

const marker = 'deployment-configuration';

export const linkMessage =
  'is a link, and links are not followed. Flux leaves them out, which looks like a removal; put the files themselves there';

export function someOf(names: readonly string[]): string {
  const all = [...new Set(names)].sort();
  return all.slice(0, 12).join(', ') + (all.length > 12 ? `, and ${all.length - 12} more` : '') || 'nothing';
}

/** The environments that have a file to read. */
export function environmentsIn(paths: readonly string[], basePath?: string): string[] {
  return paths
    .filter((path) => path.startsWith(folderPrefix(basePath)) && isProfilePath(path))
    .filter((path) => Object.values<string>(fileNames).includes(posix.basename(path)))
    .map((path) => posix.basename(posix.dirname(path)));
}

/** One service's folder for one environment. */
export interface Profile {
  readonly folder: string;
  /** Unset when `deployment-configuration` lies directly in the base path. */
  readonly service: string | undefined;
  /** The names of the files directly in the folder. */
  readonly names: string[];
}

/** Whether discovery may need to know of the file, for some base path and environment. */
export function isProfilePath(path: string): boolean {
  return `/${path}`.includes(`/${marker}/`);
}

/** A folder as people type it (`./apps/`, `/apps`, `.`), as a prefix of paths: `apps/`, or empty for the root. */
export function folderPrefix(folder = ''): string {
  return posix.join('/', folder, '/').slice(1);
}

export function discoverProfiles(paths: Iterable<string>, environment: string, basePath?: string): Profile[] {
  const base = folderPrefix(basePath);
  const found = [...paths]
    .filter((path) => path.startsWith(base))
    .sort()
    .flatMap((path) => {
      const parts = path.split('/');
      const at = parts.lastIndexOf(marker, -2);
      const root = parts.slice(0, at + 1).join('/');
      if (at === -1 || !`${root}/`.startsWith(base)) return [];
      const service = posix.dirname(root).length > Math.max(base.length - 1, 0) ? parts[at - 1] : undefined;
      return [{ path, root, service }];
    });
  const withProfiles = new Set(found.filter((at) => at.path.startsWith(`${at.root}/profiles/`)).map((at) => at.root));

  const profiles = new Map<string, Profile>();
  for (const { path, root, service } of found) {
    const folder = withProfiles.has(root) ? `${root}/profiles/${environment}` : `${root}/${environment}`;
    if (posix.dirname(path) !== folder) continue;
    const profile = profiles.get(folder) ?? { folder, service, names: [] };
    profile.names.push(posix.basename(path));
    profiles.set(folder, profile);
  }
  return [...profiles.values()];
}

/** The links that stand where a profile's file, or a folder on the way to it, would be. */
export function linksInTheWay(links: readonly string[], environment: string, basePath?: string): string[] {
  const places = [environment, `profiles/${environment}`].flatMap((folder) => [
    `/${marker}/${folder}`,
    ...Object.values(fileNames).map((name) => `/${marker}/${folder}/${name}`),
  ]);
  places.push(`/${marker}`, `/${marker}/profiles`);
  return links.filter(
    (link) => link.startsWith(folderPrefix(basePath)) && places.some((end) => `/${link}`.endsWith(end)),
  );
}
