#!/bin/sh
# Starts the program that this file is named after, with the loader and the libraries of its own folder. So it runs from
# any path and beside any C library, and unlike LD_LIBRARY_PATH nothing leaks into the programs that it starts.
bin=${0%/*}
name=${0##*/}
case $name in
  patroni) set -- -P -m patroni "$@" ;;
  patronictl) set -- -P -c 'from patroni.ctl import ctl; ctl(prog_name="patronictl")' "$@" ;;
esac
if [ "$name" != pgbackrest ]; then
  name=python3
  set -- -B -E -s -X utf8 "$@"
fi
# Both programs start copies of themselves by the name in argv[0], and Python finds its library from it.
exec "$bin/../lib/ld.so" --inhibit-cache --library-path "$bin/../lib" --argv0 "$bin/$name" "$bin/../libexec/$name" "$@"
