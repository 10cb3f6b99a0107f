# What the scripts share that run in restic's image. The variables of the project's archive name the repository.
#   FILES  the folder of Storage's files
. "$(dirname "$0")/backup-common.sh"
export TZ=UTC RESTIC_CACHE_DIR="$HOME/cache"

# restic would go on trying a server that is down for a quarter of an hour.
has_repository() {
  timeout 120 restic --no-lock cat config >/dev/null 2>"$HOME/restic.log" && return
  case $? in
    10) return 1 ;;
    12) give_up "The key is not the one that Storage's files were encrypted with." ;;
    *) try_again "The archive does not answer. $(tail -n 1 "$HOME/restic.log")" ;;
  esac
}

# Two that make the repository at once would spoil it. A project's Jobs run on one node, so a lock on the volume keeps them
# apart, and then any lock in the repository is that of a Job that was killed. Some network volumes refuse such a lock.
take_turn() {
  exec 9<"$FILES"
  if flock 9 2>/dev/null; then stale_locks=--remove-all; else stale_locks=; fi
}
remove_stale_locks() { restic unlock --quiet $stale_locks; }

# Prints a line for each snapshot that the options select, oldest first: its id, and when it began, as 2027-01-05T09:30:00.
list_snapshots() {
  restic --no-lock snapshots --compact "$@" >"$HOME/snapshots"
  awk '$2 ~ /^[0-9]+-[0-9]+-[0-9]+$/ { print $1, $2 "T" $3 }' "$HOME/snapshots"
}
