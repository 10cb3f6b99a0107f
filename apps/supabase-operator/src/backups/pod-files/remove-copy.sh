# Removes the backup in the volume's folder $FOLDER. Its result is `last` if no other whole backup lies beside it.
set -eu
rm -rf "$FOLDER"
for other in "${FOLDER%/*}"/*/SHA256SUMS*; do [ ! -e "$other" ] || exit 0; done
echo last >"$RESULT_FILE"
