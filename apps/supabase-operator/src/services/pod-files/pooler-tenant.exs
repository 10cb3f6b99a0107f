# Writes the pooler's one tenant. It runs at each start, because the pooler keeps its own copy of the password.
{:ok, _} = Application.ensure_all_started(:supavisor)
env = &System.fetch_env!/1
%{rows: [[version]]} = Supavisor.Repo.query!("show server_version")

tls =
  case env.("POOLER_UPSTREAM_TLS") do
    "off" ->
      %{"upstream_ssl" => false, "upstream_verify" => nil, "upstream_tls_ca" => nil}

    "unverified" ->
      %{"upstream_ssl" => true, "upstream_verify" => "none", "upstream_tls_ca" => nil}

    "verified" ->
      [{:Certificate, ca, _}] = env.("POOLER_UPSTREAM_CA") |> File.read!() |> :public_key.pem_decode()
      %{"upstream_ssl" => true, "upstream_verify" => "peer", "upstream_tls_ca" => ca}
  end

tenant =
  Map.merge(tls, %{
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
  })

{:ok, _} =
  case Supavisor.Tenants.get_tenant_by_external_id(tenant["external_id"]) do
    nil -> Supavisor.Tenants.create_tenant(tenant)
    stored -> Supavisor.Tenants.update_tenant(Supavisor.Repo.preload(stored, :users), tenant)
  end
