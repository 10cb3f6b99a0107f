import { archiveFiles } from '../archive/programs.ts';
import { bootstrapSql } from '../bootstrap/bootstrap-sql.ts';
import { podFile } from '../stack/pod-files.ts';
import { ownerFiles } from '../stack/postgres-pod.ts';

const modules = [
  ...['agent', 'cluster', 'data', 'endpoints', 'loading', 'parameters', 'patroni', 'pod', 'postgres', 'primary'],
  ...['replica', 'restarts', 'run_patroni', 'tls_port', 'watchdog'],
];
const ownFiles = [
  'member-init.sh',
  'before-promotion.sh',
  'guard-postgres.sh',
  'guard-rewind.sh',
  ...modules.map((name) => `member_${name}.py`),
];

/**
 * They are no part of a pod's spec, so a newer operator's files restart no database, and are read at a container's next
 * start. They must therefore go on working in the pods of earlier versions.
 */
export const memberFiles: Record<string, string> = {
  ...Object.fromEntries(ownFiles.map((name) => [name, podFile(import.meta, name)])),
  ...ownerFiles,
  ...archiveFiles,
  'bootstrap.sql': bootstrapSql,
};
