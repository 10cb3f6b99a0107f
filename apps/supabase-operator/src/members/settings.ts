// What the members are told while they run. They watch it, so a change takes effect at once and replaces no pod.
import type { DatabaseSpec } from '../api/supabase-database.ts';
import { archiveParameters } from '../archive/member.ts';
import { memberNames } from '../stack/member-names.ts';
import { memberFilesPath } from '../stack/postgres-pod.ts';
import { fullestShare } from './figures.ts';
import { memberPodName } from './labels.ts';
import { sortParameters } from './parameters.ts';
import type { MemberMode } from './stateful-set.ts';

export interface Membership {
  /** The last known one. It alone may make a new database, and it starts first when Patroni has no state. */
  primary: number;
  memberNumbers: number[];
  /** Once this is known, no member makes a new database or starts on another's data. */
  systemIdentifier?: string | undefined;
  /** What the primary's volume really holds, which may be more or less than the spec asks. */
  primaryBytes: number;
  mode: MemberMode;
}

const mebibyte = 2 ** 20;

/** Patroni allows no shorter lock. Its loop and two retries must end before the agent's watchdog does, at 17 s. */
const withReplicas = { ttl: 20, loop_wait: 2, retry_timeout: 7 };
/** With nobody to take over, renewing the lock is only load on the API server. */
const alone = { ttl: 60, loop_wait: 10, retry_timeout: 10 };

function patroniSettings(synchronous: boolean, { memberNumbers, primaryBytes }: Membership): object {
  const hasReplicas = memberNumbers.length > 1;
  const shareOfVolume = (part: number, most: number): string =>
    `${Math.ceil(Math.max(16, Math.min(most, (primaryBytes * part) / mebibyte)))}MB`;
  return {
    ...(hasReplicas ? withReplicas : alone),
    // Without the API server, the primary stays as long as every member answers it.
    failsafe_mode: true,
    // Not strict, so writes go on when no replica is left. Patroni then promotes none by itself. With a quorum, a commit
    // waits for any one replica. That needs two, since after a promotion it would wait for the former primary.
    synchronous_mode: synchronous && hasReplicas && (memberNumbers.length === 2 || 'quorum'),
    // A lone member leads on whatever volume it is given, also an old snapshot.
    check_timeline: hasReplicas,
    maximum_lag_on_failover: hasReplicas ? (synchronous ? 1024 : 64) * mebibyte : Number.MAX_SAFE_INTEGER,
    primary_start_timeout: 20,
    member_slots_ttl: '1min',
    // Patroni drops the slots that it does not know, and Realtime's are logical.
    ignore_slots: [{ type: 'logical' }],
    // Each start of a primary adds a line, and annotations are limited in size.
    max_timelines_history: 100,
    postgresql: {
      use_pg_rewind: true,
      parameters: {
        ...archiveParameters(memberFilesPath),
        wal_level: 'logical',
        // Enough for every replica beside Realtime's, so that adding one needs no restart.
        max_wal_senders: 24,
        max_replication_slots: 24,
        // A dead replica's slot holds back at most this much.
        max_slot_wal_keep_size: shareOfVolume(1 / 4, 4096),
        wal_keep_size: shareOfVolume(1 / 16, 128),
        // The primary's agent takes a replica that stays silent for frozen.
        wal_receiver_status_interval: '1s',
        wal_retrieve_retry_interval: '1s',
      },
    },
  };
}

export function memberSettings(spec: DatabaseSpec, membership: Membership, secretsRevision: string): string {
  const { synchronous = true, parameters } = spec.postgres;
  return JSON.stringify({
    primary: memberPodName(memberNames(spec), membership.primary),
    members: membership.memberNumbers.length,
    systemIdentifier: membership.systemIdentifier,
    synchronous,
    fullBytes: Math.round(fullestShare * membership.primaryBytes),
    jwtExpirySeconds: spec.jwtExpirySeconds,
    secretsRevision,
    parameters: sortParameters(parameters).wanted,
    patroni: patroniSettings(synchronous, membership),
  });
}
