import type { Schema } from '@trimtab/postgres';

/** `users` and `api_keys` are SupaControl's, and are left as they are where they exist. Their times are UTC. */
export const accountsSchema: Schema = {
  name: 'supacontrol',
  migrations: [
    `create table if not exists users (
       id serial primary key,
       username text not null unique,
       password_hash text not null,
       role text not null default 'user'
     );
     create table if not exists api_keys (
       id serial primary key,
       user_id integer not null references users on delete cascade,
       name text not null,
       key_hash text not null unique,
       created_at timestamp not null default (now() at time zone 'utc'),
       expires_at timestamp,
       last_used timestamp
     );
     create table trimtab_login_attempts (
       subject text primary key,
       attempts integer not null,
       resets_at timestamptz not null
     );
     create index on trimtab_login_attempts (resets_at)`,
  ],
};
