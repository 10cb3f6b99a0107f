# Writes what only the pod can know into two files that the configuration includes, and starts nginx.
config=$1 port=$2

# nginx reads no resolv.conf, so the pod's name server is handed to it.
while read -r keyword address _; do
  [ "$keyword" = nameserver ] || continue
  case $address in *:*) address="[$address]" ;; esac
  echo "resolver $address valid=5s;"
  break
done </etc/resolv.conf >/tmp/resolver.conf

# On a kernel that has no IPv6, nginx would not start with this line.
if [ -e /proc/net/if_inet6 ]; then echo "listen [::]:$port;"; fi >/tmp/listen-ipv6.conf

exec nginx -e stderr -c "$config"
