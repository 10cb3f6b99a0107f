# Adds files to Storage's volume, and removes none: those of the snapshots tagged $TAG, or else of the two around $TIME.
# Storage gives each version of an object a file of its own. So a file that a database names at some moment is in the
# snapshot before or in the one after, unless it was both uploaded and deleted between them.
. "$(dirname "$0")/restic-common.sh"

has_repository || exit 0
if [ -n "${TAG:-}" ]; then
  list_snapshots --tag "$TAG" >"$HOME/chosen"
else
  list_snapshots >"$HOME/all"
  awk -v time="$TIME" '$2 < time { before = $0; next }
    { if (before) print before; before = ""; print } $2 > time { exit } END { if (before) print before }' "$HOME/all" >"$HOME/chosen"
fi
# The later comes last, since the earlier may have caught a file in the middle of its upload.
while read -r id _; do
  # Storage keeps a file's content type in such an attribute. Others, such as SELinux labels, belong to the old volume.
  restic --no-lock restore --quiet "$id" --target "$FILES" --overwrite if-changed --include-xattr 'user.*' </dev/null
done <"$HOME/chosen"
