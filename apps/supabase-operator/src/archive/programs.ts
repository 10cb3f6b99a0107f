import { passwordsSql } from '../bootstrap/bootstrap-sql.ts';
import { podFile } from '../stack/pod-files.ts';

function files(...names: string[]): Record<string, string> {
  return Object.fromEntries(['pgbackrest.py', ...names].map((name) => [name, podFile(import.meta, name)]));
}

/** What runs in a member's pod. */
export const archiveFiles = files('archive_to_pgbackrest.py', 'archiver.py', 'json_handler.py');

export const serverFiles = files(
  'bucket_store.py',
  'catalog.py',
  'folder_store.py',
  'json_handler.py',
  'repository_server.py',
  's3_gateway.py',
  's3_protocol.py',
);

export const recoveryFiles = {
  ...files('detach-recovered.sql', 'fetch-wal.sh', 'recover.py', 'remove-rows.sql'),
  'passwords.sql': passwordsSql,
};
