# Carries a backup between $FOLDER and $REMOTE, or removes it from a bucket.
. "$(dirname "$0")/store-common.sh"

upload() {
  target=$REMOTE
  [ -z "${PASSPHRASE:-}" ] || { define_encrypted "$REMOTE" "$PASSPHRASE" && target=encrypted:; }
  # The project's own image wrote $FOLDER. rclone passes over links, so none can lead it to this container's secrets.
  rclone sync --exclude /SHA256SUMS --delete-excluded --delete-before "$FOLDER" "$target"
  rclone check --download --exclude /SHA256SUMS "$FOLDER" "$target"
  # The checksums go last, since they mark a copy as whole.
  rclone copy --include /SHA256SUMS "$FOLDER" "$target"
  rclone check --download --include /SHA256SUMS "$FOLDER" "$target"
  case $REMOTE in /*) find "$REMOTE" -exec sync {} + ;; esac
}

case $1 in
  upload) upload ;;
  download) download --exclude /keys.json ;;
  remove) rclone delete "$REMOTE" ;;
esac
