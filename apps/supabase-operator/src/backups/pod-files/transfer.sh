# Carries a backup between $FOLDER and $REMOTE, its folder in the bucket. It runs in rclone's image.
set -eu
case $1 in
  upload)
    rclone sync --exclude /SHA256SUMS --delete-excluded --delete-before "$FOLDER" "$REMOTE"
    rclone check --download --exclude /SHA256SUMS "$FOLDER" "$REMOTE"
    # The checksums go last, since they mark a copy as whole.
    rclone copyto "$FOLDER/SHA256SUMS" "$REMOTE/SHA256SUMS"
    rclone check --download --include /SHA256SUMS "$FOLDER" "$REMOTE"
    ;;
  download) mkdir -p "$FOLDER" && exec rclone copy "$REMOTE" "$FOLDER" ;;
  download-keys) mkdir -p "$FOLDER" && exec rclone copy --max-depth 1 --max-size 1M "$REMOTE" "$FOLDER" ;;
  remove) exec rclone delete "$REMOTE" ;;
esac
