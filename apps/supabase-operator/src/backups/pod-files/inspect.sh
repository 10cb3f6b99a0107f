# Prints the manifest and the keys, for the operator to read from the pod's log. Each byte is first added to one of a
# random pad that only this Job and the operator have, so the log tells nothing to anyone else.
. "$(dirname "$0")/backup-common.sh"

format=$(sed -n 's/.*"formatVersion": *\([0-9]*\).*/\1/p' "$FOLDER/manifest.json" 2>/dev/null || true)
[ "0$format" -le "$FORMAT_VERSION" ] ||
  give_up "The backup has format version $format, and this operator reads $FORMAT_VERSION. Upgrade the operator."
require_checksum
require_intact manifest.json keys.json vault-root-key
major=$(pg_restore --version | sed 's/[^0-9]*\([0-9]*\).*/\1/')
needed=$(sed -n 's/.*"postgresVersion": *"\([0-9]*\).*/\1/p' manifest.json)
[ "0$needed" -le "$major" ] ||
  give_up "The backup is of PostgreSQL $needed, and this instance runs $major. Give it a newer database.image."
{ cat manifest.json; printf '\0'; cat keys.json; printf '\0'; cat vault-root-key; } | od -An -v -tu1 |
  awk 'NR == FNR { pad[NR] = $1; next }
    { for (i = 1; i <= NF; i++) { if (!(++n in pad)) exit 1; printf "%02x", ($i + pad[n]) % 256 } }
    END { print "" }' "$inputs/pad" - || give_up 'The manifest and the keys are too long.'
