import { passwordsSql } from '../bootstrap/bootstrap-sql.ts';
import { rootKeyFile } from '../stack/database-address.ts';
import { podFile } from '../stack/pod-files.ts';

/** Of the stored layout, which docs/supabase/backups.md describes. A change that an older reader would misread raises it. */
export const formatVersion = 1;

/** A script ends with this when trying again cannot help. */
export const hopelessExitCode = 65;

const forStore = ['backup-common.sh', 'store-common.sh'];
const forPsql = ['backup-common.sh', 'psql-common.sh'];
const forRestic = ['backup-common.sh', 'restic-common.sh'];
const forCensus = ['list-objects.sql', 'count-rows.sql'];
const forDump = [...forPsql, ...forCensus, 'hold-snapshot.sql', 'dump-omissions.sql', 'find-left-out.sql'];
const forLoad = [...forPsql, ...forCensus, 'load-common.sh', 'detach-copy.sql'];

/** Each script that a step can run, and the files that it reads from its own folder. */
const includes = {
  'dump.sh': [...forDump, 'attach-tables.sql', 'detach-tables.sql', 'find-added-tables.sql'],
  'restore.sh': [...forLoad, 'reset-roles.sql', 'keep-role-rights.sql', 'passwords.sql'],
  'inspect.sh': forStore,
  'transfer.sh': forStore,
  'remove-copy.sh': [],
  'import-read.sh': [...forDump, 'import-survey.sql', 'import-hidden.sql'],
  'import-load.sh': [...forLoad, 'import-roles.sql', 'import-database.sql', 'import-notes.sql'],
  'snapshot-files.sh': forRestic,
  'forget-files.sh': forRestic,
  'restore-files.sh': forRestic,
  'check-files.sh': forPsql,
} satisfies Record<string, string[]>;

export type Script = keyof typeof includes;

/** It runs each of the others. */
export const stepRunner = 'run-step.sh';

const texts = new Map(
  [stepRunner, ...Object.entries(includes).flat(2)].map((name) => [
    name,
    name === 'passwords.sql' ? passwordsSql : podFile(import.meta, name),
  ]),
);

/** The files that these scripts need. They find each other, and a Job's other inputs, in one folder. */
export function scriptFiles(scripts: Script[]): Record<string, string> {
  const needed = new Set([stepRunner, ...scripts.flatMap((script) => [script, ...includes[script]])]);
  return Object.fromEntries(texts.entries().filter(([name]) => needed.has(name)));
}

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
