# Runs before Postgres, as the user that the cluster has chosen for the pod. The arguments are folders of the volume.
set -eu

# initdb needs a name for its user, and the image's first start logs in by the name `postgres`.
{ echo "postgres:x:$(id -u):$(id -g)::/tmp:/bin/sh"; grep -v '^postgres:' /etc/passwd; } >/tmp/passwd

# Postgres must own its data folder, and a subPath that the kubelet has to make belongs to root.
cd /volume
mkdir -p "$@"
[ -O "$1" ] || {
  echo "The data folder belongs to user $(stat -c %u "$1"), and the pod runs as $(id -u). Change the owner of the volume's files."
  exit 1
}
