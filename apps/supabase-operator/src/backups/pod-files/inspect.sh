# Offers a backup's manifest and keys to the operator, at /handover on the address $LISTEN, until the Job is removed.
# They are encrypted with $HANDOVER_KEY and $HANDOVER_SALT, which only this Job and the operator have.
. "$(dirname "$0")/store-common.sh"

download --max-depth 1 --max-size 1M
format=$(sed -n 's/.*"formatVersion": *\([0-9]*\).*/\1/p' "$FOLDER/manifest.json" 2>/dev/null || true)
[ "${format:-0}" -le "$FORMAT_VERSION" ] ||
  give_up "The backup has format version $format, and this operator reads $FORMAT_VERSION. Upgrade the operator."
require_checksum
require_intact manifest.json keys.json vault-root-key
# rclone encrypts in blocks of 64 KiB, and the operator reads one.
[ "$(cat manifest.json keys.json vault-root-key | wc -c)" -lt 65000 ] || give_up 'The manifest and the keys are too long.'

mkdir -p "$HOME/sealed" "$HOME/served"
define_encrypted "$HOME/sealed" "$HANDOVER_KEY"
{ cat manifest.json; printf '\0'; cat keys.json; printf '\0'; cat vault-root-key; } |
  RCLONE_CONFIG_ENCRYPTED_PASSWORD2=$(printf '%s\n' "$HANDOVER_SALT" | rclone obscure -) rclone rcat encrypted:handover
base64 <"$HOME/sealed/handover.bin" >"$HOME/served/handover"
exec rclone serve http --addr "$LISTEN" "$HOME/served"
