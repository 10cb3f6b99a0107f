import type { Names } from '../stack/layout.ts';
import type { Volume } from '../stack/project.ts';

export const archiverPort = 8010;

export const archiveMount = { name: 'archive', mountPath: '/etc/archive', readOnly: true };

/** All that can change about a member's archiving is in this Secret, so no such change restarts it. */
export function archiveVolume(names: Pick<Names, 'of'>): Volume {
  const items = ['pgbackrest.conf', 'archive.json'].map((key) => ({ key, path: key }));
  return { name: archiveMount.name, secret: { secretName: names.of('archive'), optional: true, items } };
}

/** With the time that a push takes, this keeps what all members can lose together under a minute. */
export const segmentSeconds = 45;

/** `folder` has the `archiveFiles`. Replicas have no `restore_command`, so that a failover never waits for the archive. */
export function archiveParameters(folder: string, tools = '/tools'): Record<string, string> {
  return {
    archive_mode: 'always',
    archive_command: `${tools}/bin/python3 ${folder}/archive_to_pgbackrest.py %p`,
    archive_timeout: `${segmentSeconds}s`,
  };
}
