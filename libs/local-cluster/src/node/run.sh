#!/bin/sh
# Usage: run.sh STATE_FOLDER COMMAND...
# Runs the command in the node's cgroups and in new namespaces. It stays outside both, to clean up after any end.
state=$1
shift
# Whoever else cleans up after this node waits for this lock, so that the two never touch a newer node's files.
exec 9<"$state" && flock 9 || exit

(
  while read -r cgroup; do echo 0 >"$cgroup/cgroup.procs" || exit; done <"$state/cgroups"
  exec setpriv --pdeathsig KILL unshare --net --mount --pid --cgroup --uts --ipc --fork --kill-child "$@"
) 9<&- &
node=$!

# Killing the node's first process, rather than its parent, leaves nobody to be reaped by a stranger.
end_node() {
  init=$(cat "$state/init.pid" 2>/dev/null)
  grep -qsx "PPid:.$node" "/proc/$init/status" || init=$node
  kill -KILL "$init"
}
trap end_node TERM INT HUP
while kill -0 $node 2>/dev/null; do wait $node; status=$?; done
rm -f "$state/init.pid"
sh "$(dirname "$0")/remove-cgroups.sh" "$state" && exit "${status:-1}"
