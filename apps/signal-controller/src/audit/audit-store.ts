import { Database, type DatabaseSettings, type Schema } from '@trimtab/postgres';
import type { Logger } from '@trimtab/reconcile-kit';
import type { AuditEvent } from './audit-events.ts';

const schema: Schema = {
  name: 'signals',
  migrations: [
    `create table signal_audit_events (
       event_id uuid primary key,
       sequence integer not null,
       version text not null,
       event_type text not null,
       event_timestamp timestamptz not null,
       event_category text not null,
       event_action text not null,
       event_outcome text not null,
       actor_type text not null,
       actor_id text not null,
       resource_type text not null,
       resource_id text not null,
       resource_uid uuid not null,
       correlation_id text not null,
       namespace text not null,
       cluster_id text,
       duration_ms double precision,
       event_data jsonb not null
     );
     create index on signal_audit_events (correlation_id)`,
  ],
};

/** Postgres takes neither NUL nor half a character, and one sender's text must not hold up everyone's batch. */
const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\uFFFD');

/** Postgres works, but refuses a value (class 22), such as a time that it has no year for or text outside its encoding. */
export const isRefusedValue = (error: unknown): boolean => /^22\w{3}$/.test(String((error as { code?: unknown }).code));

export class AuditStore {
  readonly #database: Database;

  private constructor(database: Database) {
    this.#database = database;
  }

  /** `undefined` if the settings name no database. */
  static from(settings: DatabaseSettings, log: Logger): AuditStore | undefined {
    const database = Database.from(settings, schema, log);
    return database && new AuditStore(database);
  }

  /** Stores those that are new, all or none. The fixed order keeps two replicas with the same events from deadlocking. */
  async add(events: AuditEvent[]): Promise<void> {
    await this.#database.query(
      `insert into signal_audit_events
       select * from jsonb_populate_recordset(null::signal_audit_events, $1) order by event_id
       on conflict do nothing`,
      [JSON.stringify(events, (_name, value: unknown) => (typeof value === 'string' ? storable(value) : value))],
    );
  }

  /** Oldest first. */
  find(correlationId: string, { limit, offset }: { limit: number; offset: number }): Promise<object[]> {
    return this.#database.query(
      `select * from signal_audit_events where correlation_id = $1
       order by event_timestamp, resource_uid, sequence limit $2 offset $3`,
      [storable(correlationId), limit, offset],
    );
  }

  /** Those of these correlation ids whose signal, in this namespace, was processed to its end. */
  async finishedAmong(correlationIds: string[], namespace: string): Promise<Set<string>> {
    const rows = await this.#database.query<{ correlation_id: string }>(
      `select correlation_id from signal_audit_events
       where correlation_id = any($1) and namespace = $2 and event_data->>'to_phase' in ('Completed', 'Failed')`,
      [correlationIds, namespace],
    );
    return new Set(rows.map((row) => row.correlation_id));
  }

  close(): Promise<void> {
    return this.#database.close();
  }
}
