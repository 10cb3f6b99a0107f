import type { PoolClient } from 'pg';

export interface Schema {
  /** Several apps may share one database, each with versions of its own. */
  name: string;
  /** SQL, whose position is its version. Once released, an entry is never changed. */
  migrations: readonly string[];
}

/** Applies what is missing, all or nothing. Replicas that start together take turns. A failed client must be dropped. */
export async function migrate(client: PoolClient, { name, migrations }: Schema): Promise<void> {
  await client.query(`
    begin;
    select pg_advisory_xact_lock(hashtext('trimtab_migrations'));
    create table if not exists trimtab_migrations (
      schema_name text not null,
      version integer not null,
      applied_at timestamptz not null default now(),
      primary key (schema_name, version)
    )`);
  const applied = await client.query('select version from trimtab_migrations where schema_name = $1', [name]);
  for (const [index, sql] of migrations.entries().drop(applied.rows.length)) {
    await client.query(sql);
    await client.query('insert into trimtab_migrations (schema_name, version) values ($1, $2)', [name, index + 1]);
  }
  await client.query('commit');
}
