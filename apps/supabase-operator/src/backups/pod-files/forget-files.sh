# Forgets the snapshots with the tag $TAG, and frees the room that only they took.
. "$(dirname "$0")/restic-common.sh"

take_turn
has_repository || exit 0
remove_stale_locks
list_snapshots --tag "$TAG" >"$HOME/tagged"
# shellcheck disable=SC2046 # One word for each snapshot.
[ ! -s "$HOME/tagged" ] || restic forget --quiet --retry-lock 30m --prune $(cut -d' ' -f1 "$HOME/tagged")
