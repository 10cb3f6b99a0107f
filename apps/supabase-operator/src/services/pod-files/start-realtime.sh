# Stands in for the image's own start script, which needs root for sudo, and whose tenant never uses TLS.
set -e

# As in the image, an empty value keeps the limit, for a node whose hard limit is lower than the default.
if [ -n "$RLIMIT_NOFILE" ]; then ulimit -Sn "$RLIMIT_NOFILE"; fi

# Each server is named after its pod's address, and replicas reach each other there, in that address' IP family.
case $POD_IP in *:*)
  ERL_AFLAGS=$(printf %s "$ERL_AFLAGS" | sed s/inet_tcp/inet6_tcp/)
  export GEN_RPC_SOCKET_IP=:: GEN_RPC_IPV6_ONLY=true
  ;;
esac

/app/bin/migrate
if [ "$SEED_SELF_HOST" = true ]; then
  case $DB_SSL in
  true) /app/bin/realtime eval 'Code.eval_file("/etc/realtime/tenant.exs")' ;;
  *) /app/bin/realtime eval 'Realtime.Release.seeds(Realtime.Repo)' ;;
  esac
fi
exec /app/bin/server
