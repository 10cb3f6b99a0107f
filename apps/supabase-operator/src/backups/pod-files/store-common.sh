# What the scripts share that run in rclone's image.
#   REMOTE      the backup's folder in the store: a path in the volume, or one in the bucket, as rclone names it
#   PASSPHRASE  what a backup is encrypted with, if the instance has a key
# shellcheck disable=SC2034 # The scripts that include this file use its variables.
. "$(dirname "$0")/backup-common.sh"

# Defines the remote `encrypted:` as the folder $1 under the passphrase $2. Files keep their names, with .bin added.
define_encrypted() {
  RCLONE_CONFIG_ENCRYPTED_PASSWORD=$(printf '%s\n' "$2" | rclone obscure -)
  export RCLONE_CONFIG_ENCRYPTED_TYPE=crypt RCLONE_CONFIG_ENCRYPTED_REMOTE="$1" RCLONE_CONFIG_ENCRYPTED_FILENAME_ENCRYPTION=off \
    RCLONE_CONFIG_ENCRYPTED_PASSWORD
}

# Copies the backup to $FOLDER, with the options given. An instance that has a key may still restore a backup from before.
download() {
  mkdir -p "$FOLDER"
  stored=$(rclone lsf --files-only "$REMOTE")
  if ! echo "$stored" | grep -qx SHA256SUMS.bin; then
    rclone copy "$@" "$REMOTE" "$FOLDER"
    return
  fi
  [ -n "${PASSPHRASE:-}" ] || give_up "$needs_key"
  define_encrypted "$REMOTE" "$PASSPHRASE"
  decrypt 'The key is not the one that the backup was encrypted with. Name that one in database.restoreFrom.encryptionKeySecretRef.' \
    --include /SHA256SUMS
  decrypt 'The backup is damaged: a file has changed since it was encrypted.' "$@"
}

# $1 is what it means if a file cannot be decrypted.
decrypt() {
  meaning=$1
  shift
  if rclone copy "$@" encrypted: "$FOLDER" 2>"$HOME/rclone.log"; then return; fi
  if grep -q 'failed to authenticate decrypted\|not an encrypted file\|too short to be encrypted\|bad block header' "$HOME/rclone.log"; then
    give_up "$meaning"
  fi
  try_again "$(cat "$HOME/rclone.log")"
}
