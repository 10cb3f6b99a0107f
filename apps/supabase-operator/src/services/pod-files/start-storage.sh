# `::` takes both IP families, but only a kernel that has IPv6 lets a program listen there. Storage's default is 0.0.0.0.
if [ -e /proc/net/if_inet6 ]; then export SERVER_HOST="${SERVER_HOST:-::}"; fi
exec node dist/start/server.js
