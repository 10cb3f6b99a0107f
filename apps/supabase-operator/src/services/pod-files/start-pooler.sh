set -e

case $POD_ADDRESS in *:*)
  # Supavisor has no setting for the IP family of its Postgres ports. It takes Erlang's default, which this file changes.
  echo '{tcp, inet6_tcp}.' >/tmp/inetrc
  export ERL_INETRC=/tmp/inetrc ADDR_TYPE=inet6 SUPAVISOR_DB_IP_VERSION="${SUPAVISOR_DB_IP_VERSION:-ipv6}"
  ;;
esac

/app/bin/migrate
/app/bin/supavisor eval 'Code.eval_file("/etc/pooler/tenant.exs")'
exec /app/bin/server
