# Runs the script $1 with the other arguments. If it fails, its last words become the step's result, which reaches the
# operator through the pod's status.
script=$(dirname "$0")/$1
shift
sh "$script" "$@" 2>"$HOME/errors" && exit
status=$?
cat "$HOME/errors" >&2
tail -n 2 "$HOME/errors" | cut -c1-1000 >"$RESULT_FILE"
exit $status
