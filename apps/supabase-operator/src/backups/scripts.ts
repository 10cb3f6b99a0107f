import { passwordsSql } from '../bootstrap/bootstrap-sql.ts';
import { rootKeyFile } from '../stack/database-address.ts';
import { podFile } from '../stack/pod-files.ts';

/** Of the stored layout, which docs/supabase/backups.md describes. A change that an older reader would misread raises it. */
export const formatVersion = 1;

/** A script ends with this when trying again cannot help. */
export const hopelessExitCode = 65;

/** The longest that the keys of a backup can be. */
export const padBytes = 32 * 1024;

const programs = ['dump.sh', 'inspect.sh', 'restore.sh', 'transfer.sh'] as const;
const included = [
  'backup-common.sh',
  'attach-tables.sql',
  'detach-tables.sql',
  'dump-omissions.sql',
  'find-added-tables.sql',
  'find-left-out.sql',
  'hold-snapshot.sql',
  'reset-roles.sql',
];

export type Script = (typeof programs)[number];

/** The scripts find each other, and a Job's other inputs, in one folder. */
export const scriptFiles: Record<string, string> = {
  ...Object.fromEntries([...programs, ...included].map((name) => [name, podFile(import.meta, name)])),
  'passwords.sql': passwordsSql,
};

/** The variables that are the same for every Job. */
export const scriptEnv = {
  FORMAT_VERSION: String(formatVersion),
  HOPELESS_EXIT_CODE: String(hopelessExitCode),
  RESULT_FILE: '/dev/termination-log',
  ROOT_KEY_FILE: rootKeyFile,
  RCLONE_CONFIG: '/dev/null',
  RCLONE_LOG_FORMAT: 'nolevel',
  RCLONE_LOW_LEVEL_RETRIES: '3',
  RCLONE_RETRIES: '1',
  PGCONNECT_TIMEOUT: '20',
  PGCLIENTENCODING: 'UTF8',
};
