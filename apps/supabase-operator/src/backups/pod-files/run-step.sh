# Runs the script $1 with the other arguments. If it fails, its last words become the step's result, which reaches the
# operator through the pod's status.
script=$(dirname "$0")/$1
shift
sh "$script" "$@" 2>"$HOME/errors" && exit
status=$?
cat "$HOME/errors" >&2
# Ours are one line. Of a program's, the cause is often in the last but one.
lines=2
[ $status != "$HOPELESS_EXIT_CODE" ] || lines=1
tail -n $lines "$HOME/errors" | cut -c1-1000 >"$RESULT_FILE"
exit $status
