# `::` takes both IP families, but only a kernel that has IPv6 lets a program listen there.
if [ -e /proc/net/if_inet6 ]; then address=::; else address=0.0.0.0; fi
exec edge-runtime start --ip "$address" "$@"
