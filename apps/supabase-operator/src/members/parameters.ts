// What the operator decides about Postgres' settings. Whether Postgres starts with a value is tried in the pod.
import { hash } from 'node:crypto';
import { bytesOf } from '../api/fields.ts';
import type { DatabaseSpec } from '../api/supabase-database.ts';

type Postgres = DatabaseSpec['postgres'];

/** Patterns of names, by the reason why they cannot be set. Python reads them too, for ALTER SYSTEM. */
const reservedFor = {
  'replication and failover depend on it': [
    ...['wal_level', 'wal_log_hints', 'hot_standby', 'max_wal_senders', 'max_replication_slots', 'cluster_name'],
    ...[
      'primary_\\w+',
      'recovery_(target\\w*|min_apply_delay|end_command)',
      'promote_trigger_file',
      'wal_receiver_\\w+',
    ],
    ...['restart_after_crash', '(default_)?transaction_read_only', 'transaction_timeout'],
  ],
  'database.synchronous decides it': ['synchronous_(commit|standby_names)'],
  'it keeps a replica from filling the volume': ['max_slot_wal_keep_size', 'wal_keep_(size|segments)'],
  'archiving depends on it': ['archive_\\w+', 'restore_command'],
  'acknowledged rows could be lost': ['fsync', 'full_page_writes'],
  'database.tls decides it': ['ssl', 'ssl_\\w+_(file|dir)', 'ssl_passphrase_\\w+'],
  "it belongs to the pod's layout": [
    ...['port', 'listen_addresses', 'unix_socket_\\w+', 'data_directory', '(config|hba|ident|external_pid)_file'],
    ...['include(_dir|_if_exists)?', 'logging_collector', 'dynamic_library_path', 'bonjour\\w*'],
    ...['huge_page\\w+', '(dynamic_)?shared_memory_type'],
  ],
  'a mistake in it would lock every session out': [
    '(session|local)_preload_libraries',
    'role',
    'session_authorization',
  ],
};

const reserved = Object.values(reservedFor).flat().join('|');

function problemOf(name: string, value: string): string | undefined {
  if (!/^[a-z_]\w{0,62}(\.[a-z_]\w{0,62})?$/.test(name)) return 'is no name of a parameter';
  if (/\p{Cc}/u.test(value)) return 'its value has a line break or another control character';
  const [reason] = Object.entries(reservedFor).find(([, names]) => RegExp(`^(${names.join('|')})$`).test(name)) ?? [];
  return reason && `is reserved, because ${reason}`;
}

export interface SortedParameters {
  /** For the members, who name the `revision` in their reports. */
  wanted: { values: Record<string, string>; revision: string; reserved: string };
  refused: Record<string, string>;
}

/** Postgres ignores the case of a name. */
export function sortParameters(parameters: Postgres['parameters'] = {}): SortedParameters {
  const all = Object.entries(parameters)
    .map(([name, value]): [string, string] => [name.toLowerCase(), String(value)])
    .sort(([one], [other]) => one.localeCompare(other, 'en'));
  const problems = all.flatMap(([name, value]): [string, string][] => {
    const isTwice = all.some(([other, otherValue]) => other === name && otherValue !== value);
    const problem = isTwice ? 'is given twice, with different values' : problemOf(name, value);
    return problem ? [[name, problem]] : [];
  });
  const refused = Object.fromEntries(problems);
  const values = Object.fromEntries(all.filter(([name]) => !Object.hasOwn(refused, name)));
  return { wanted: { values, revision: hash('sha256', JSON.stringify(values)).slice(0, 12), reserved }, refused };
}

/** A request alone only raises the image's settings, since the pod may then use more than it asks for. */
export function memoryParameters(resources: Postgres['resources']): Record<string, string> {
  const [limit = 0, request = 0] = [resources?.limits?.memory, resources?.requests?.memory].map(
    (amount) => bytesOf(amount ?? 0) / 2 ** 20,
  );
  const memory = limit || request;
  if (limit === 0 && request <= 512) return {};
  const share = (part: number, least: number, most = Infinity): string =>
    `${Math.floor(Math.min(most, Math.max(least, memory * part)))}MB`;
  return {
    shared_buffers: share(1 / 4, 16),
    effective_cache_size: share(3 / 4, 16),
    maintenance_work_mem: share(1 / 16, 16, 2048),
    // A quarter of the memory, when 100 sessions each sort twice at once.
    work_mem: share(1 / 800, 4, 256),
  };
}
