# What all scripts beside this file share. The shell and commands of their images may be BusyBox's.
#   FOLDER       the backup's folder: in the volume, or in scratch space on its way to or from the store
#   HOME         scratch space
#   RESULT_FILE  what a script writes there reaches the operator
# shellcheck disable=SC2034 # The scripts that include this file use its variables.
set -eu
inputs=$(dirname "$0")

# Trying again cannot help. The Job's failure policy knows this exit code.
give_up() { echo "$1" >&2; exit "$HOPELESS_EXIT_CODE"; }
try_again() { echo "$1" >&2; exit 1; }

# The folder itself is usually a mount point, which cannot be removed.
empty_folder() { mkdir -p "$FOLDER" && find "$FOLDER" -mindepth 1 -maxdepth 1 -exec rm -rf {} +; }

needs_key='The backup is encrypted. Name its key in database.restoreFrom.encryptionKeySecretRef or backup.encryptionKeySecretRef.'

require_checksum() {
  [ ! -e "$FOLDER/SHA256SUMS.bin" ] || give_up "$needs_key"
  cd "$FOLDER" && [ -s SHA256SUMS ] || give_up 'There is no whole backup at this location: SHA256SUMS is missing.'
  found=$(sha256sum <SHA256SUMS | cut -d' ' -f1)
  [ -z "$CHECKSUM" ] || [ "sha256:$found" = "$CHECKSUM" ] ||
    give_up 'The backup is damaged: SHA256SUMS is not the one that was written.'
}

require_intact() {
  for name; do
    grep "  $name\$" SHA256SUMS | sha256sum -c >/dev/null 2>&1 ||
      give_up "The backup is damaged: $name is missing or has changed."
  done
}
