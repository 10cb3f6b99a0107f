# Stores Storage's files under the tag $TAG. With $KEEP_SINCE, it forgets the snapshots of that tag which no time since needs.
. "$(dirname "$0")/restic-common.sh"

take_turn
has_repository || restic init --quiet >/dev/null
remove_stale_locks
cd "$FILES"
# The first is what is left of uploads in parts, which no object names. The host's name is how restic finds the last snapshot.
restic backup --quiet --retry-lock 30m --host storage --tag "$TAG" --exclude "$FILES/multiparts" --exclude "$FILES/lost+found" .

[ -n "${KEEP_SINCE:-}" ] || exit 0
list_snapshots --tag "$TAG" >"$HOME/tagged"
expired=$(awk -v since="$KEEP_SINCE" '$2 < since { if (last) print last; last = $1 }' "$HOME/tagged")
# shellcheck disable=SC2086 # One word for each snapshot.
[ -z "$expired" ] || restic forget --quiet --retry-lock 30m --prune $expired
