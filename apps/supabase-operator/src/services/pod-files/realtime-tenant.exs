# Writes Realtime's one tenant, with TLS on. Realtime follows a tenant's database through the settings that are stored
# here, not through its own variables, and the image's seed stores them with TLS off.
{:ok, _} = Application.ensure_all_started(:realtime)
env = &System.fetch_env!/1
name = env.("SELF_HOST_TENANT_NAME")
key_set = System.get_env("API_JWT_JWKS")

settings =
  ~w(DB_HOST DB_PORT DB_NAME DB_USER DB_PASSWORD)
  |> Map.new(&{String.downcase(&1), env.(&1)})
  |> Map.merge(%{
    "ssl_enforced" => true,
    "region" => "us-east-1",
    "poll_interval_ms" => 100,
    "poll_max_record_bytes" => 1_048_576
  })

changeset =
  Realtime.Api.Tenant.changeset(%Realtime.Api.Tenant{}, %{
    "name" => name,
    "external_id" => name,
    "jwt_secret" => env.("API_JWT_SECRET"),
    "jwt_jwks" => key_set && Jason.decode!(key_set),
    "extensions" => [%{"type" => "postgres_cdc_rls", "settings" => settings}]
  })

{:ok, _} =
  Realtime.Repo.transaction(fn ->
    # Replicas start at the same time, and take turns here.
    Realtime.Repo.query!("select pg_advisory_xact_lock(hashtext($1))", [name])
    stored = Realtime.Repo.get_by(Realtime.Api.Tenant, external_id: name)
    if stored, do: Realtime.Repo.delete!(stored)
    Realtime.Repo.insert!(changeset)
  end)

# An app's migrations may put policies on the schema `realtime` before any client has connected. The first client makes
# Realtime try again, so a failure here does not stop the server.
case name |> Realtime.Tenants.get_tenant_by_external_id() |> Realtime.Tenants.Migrations.run_migrations() do
  done when done in [:ok, :noop] -> Realtime.Tenants.Janitor.MaintenanceTask.run(name)
  failure -> IO.puts(:stderr, "The schema realtime could not be migrated: #{inspect(failure)}")
end
