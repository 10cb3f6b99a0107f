import { around, httpCheck, imageUser, key, mainContainer, probes } from '../stack/containers.ts';
import type { Part, Project } from '../stack/project.ts';

export const poolerPorts = { session: 5432, transaction: 6543 };
const apiPort = 4000;

/** The tenant is written at each start, because the pooler keeps its own copy of the password. */
const tenantScript = `{:ok, _} = Application.ensure_all_started(:supavisor)
env = &System.fetch_env!/1
%{rows: [[version]]} = Supavisor.Repo.query!("show server_version")

tenant = %{
  "external_id" => env.("POOLER_TENANT_ID"),
  "db_host" => env.("POSTGRES_HOST"),
  "db_port" => env.("POSTGRES_PORT"),
  "db_database" => env.("POSTGRES_DB"),
  "require_user" => false,
  "auth_query" => "SELECT * FROM pgbouncer.get_auth($1)",
  "default_max_clients" => env.("POOLER_MAX_CLIENT_CONN"),
  "default_pool_size" => env.("POOLER_DEFAULT_POOL_SIZE"),
  "default_parameter_status" => %{"server_version" => version},
  "users" => [
    %{
      "db_user" => "pgbouncer",
      "db_password" => env.("POSTGRES_PASSWORD"),
      "mode_type" => env.("POOLER_POOL_MODE"),
      "pool_size" => env.("POOLER_DEFAULT_POOL_SIZE"),
      "is_manager" => true
    }
  ]
}

{:ok, _} =
  case Supavisor.Tenants.get_tenant_by_external_id(tenant["external_id"]) do
    nil -> Supavisor.Tenants.create_tenant(tenant)
    stored -> Supavisor.Tenants.update_tenant(Supavisor.Repo.preload(stored, :users), tenant)
  end
`;

const startScript = `/app/bin/migrate && /app/bin/supavisor eval 'Code.eval_file("/etc/pooler/tenant.exs")' && exec /app/bin/server`;

export function pooler(project: Project): Part {
  const { host, port, name } = project.database;
  const container = mainContainer(project, 'pooler', {
    args: ['/bin/sh', '-c', startScript],
    memory: '192Mi',
    securityContext: imageUser(),
    ...probes(httpCheck(apiPort, '/api/health')),
    volumeMounts: [{ name: 'files', mountPath: '/etc/pooler' }],
    env: {
      PORT: apiPort,
      DATABASE_URL: around(
        'postgres-password-encoded',
        (password) => `ecto://supabase_admin:${password}@${host}:${port}/_supabase`,
      ),
      DB_POOL_SIZE: 5,
      CLUSTER_POSTGRES: true,
      SECRET_KEY_BASE: key(project, 'secret-key-base'),
      VAULT_ENC_KEY: key(project, 'pooler-encryption-key'),
      // With the project's JWT secret, the public anon key would open the pooler's management API.
      API_JWT_SECRET: key(project, 'gateway-token'),
      METRICS_JWT_SECRET: key(project, 'gateway-token'),
      REGION: 'local',
      ERL_AFLAGS: '-proto_dist inet_tcp',
      POSTGRES_HOST: host,
      POSTGRES_PORT: port,
      POSTGRES_DB: name,
      POSTGRES_PASSWORD: key(project, 'postgres-password'),
      POOLER_TENANT_ID: project.names.project,
      POOLER_DEFAULT_POOL_SIZE: 20,
      POOLER_MAX_CLIENT_CONN: 100,
      POOLER_POOL_MODE: 'transaction',
    },
  });
  return { containers: [container], ports: poolerPorts, files: { 'tenant.exs': tenantScript } };
}
