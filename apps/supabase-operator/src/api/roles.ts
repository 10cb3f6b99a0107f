/** The roles that Supabase's services expect, each with the attributes that it gets when it has to be created. */
export const roles = {
  supabase_admin: 'login superuser createdb createrole replication bypassrls',
  postgres: 'login createdb createrole replication bypassrls',
  anon: 'nologin',
  authenticated: 'nologin',
  service_role: 'nologin bypassrls',
  authenticator: 'login noinherit',
  supabase_auth_admin: 'login noinherit createrole',
  supabase_storage_admin: 'login noinherit createrole',
  supabase_functions_admin: 'login noinherit createrole',
  supabase_replication_admin: 'login replication',
  supabase_read_only_user: 'login bypassrls',
  dashboard_user: 'nologin',
  pgbouncer: 'login',
} as const;

export type Role = keyof typeof roles;

/** The roles that log in with the instance's database password. */
export const passwordRoles: Role[] = [
  'supabase_admin',
  'postgres',
  'authenticator',
  'supabase_auth_admin',
  'supabase_storage_admin',
  'supabase_functions_admin',
  'supabase_replication_admin',
  'supabase_read_only_user',
  'pgbouncer',
];
