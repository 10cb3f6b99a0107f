#!/bin/sh
# Usage: remove-cgroups.sh STATE_FOLDER
# Cgroups are the one thing that outlives the node's namespaces. They stay busy until the last process has gone.
list=$1/cgroups
[ -f "$list" ] || exit 0

while read -r cgroup; do
  case $cgroup in /sys/fs/cgroup/*trimtab-*) ;; *) continue ;; esac
  attempts=300
  while [ -d "$cgroup" ] && ! find "$cgroup" -depth -type d -delete 2>/dev/null; do
    attempts=$((attempts - 1))
    if [ $attempts = 0 ]; then
      echo "The cgroup $cgroup is still in use." >&2
      exit 1
    fi
    sleep 0.2
  done
done <"$list"
rm -f "$list"
