# The parts in the folder $1 are one .tar.gz, in the order of their names.
set -e
cat "$1"/part-* | tar -xzof - -C "$2"
