# The container's first process. Patroni detaches Postgres, so this shell inherits it, and reaps it when it ends.
export MALLOC_ARENA_MAX=1 PG_MALLOC_ARENA_MAX=

/tools/bin/python3 /etc/member/member_agent.py &
agent=$!
trap 'kill -TERM $agent' TERM INT

# A signal ends a wait early.
while kill -0 $agent 2>/dev/null; do
  wait $agent
  status=$?
done
exit "${status:-1}"
