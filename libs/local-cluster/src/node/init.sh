#!/bin/sh
# Usage: init.sh STATE_FOLDER WORKSPACE NODE_ADDRESS[,NODE_ADDRESS] COMMAND...
# The first process of the node. It gives the new namespaces their mounts and network, runs the command, and reaps
# orphans. When it ends, the kernel ends every process, mount and interface of the node.
set -eu
[ $$ = 1 ] || { echo 'init.sh runs only in new namespaces.' >&2; exit 1; }
state=$1 workspace=$2 addresses=$3
shift 3
umask 022

# Until /proc is mounted again, it still shows this process's id on the host.
read -r host_pid _ </proc/self/stat
echo "$host_pid" >"$state/init.pid"
mount --no-mtab --make-rprivate /
mount --no-mtab -t proc proc /proc
echo trimtab >/proc/sys/kernel/hostname

bind() { mkdir -p "$1" "$2" && mount --no-canonicalize --bind "$1" "$2"; }

# Kubernetes has fixed paths under these folders. Ours may lie in one, so they are opened first, and put back afterwards.
exec 7<"$state" 8<"$workspace"
mount --no-mtab -t tmpfs tmpfs /run
bind /proc/1/fd/7 /run/state
bind /proc/1/fd/8 /run/workspace
exec 7<&- 8<&-
mount -t tmpfs tmpfs /tmp
bind /run/state/volumes /tmp/hostpath_pv
bind /run/state/var-lib /var/lib
bind /run/state/logs /var/log
bind /run/workspace "$workspace"

# A view of the cgroups that is rooted at the node's own.
if [ -f /sys/fs/cgroup/cgroup.controllers ]; then
  umount --lazy /sys/fs/cgroup
  mount -t cgroup2 cgroup2 /sys/fs/cgroup
  # A version 2 cgroup hands controllers down only while it holds no process itself.
  mkdir /sys/fs/cgroup/init
  echo 0 >/sys/fs/cgroup/init/cgroup.procs
  for controller in $(cat /sys/fs/cgroup/cgroup.controllers); do
    echo "+$controller" >/sys/fs/cgroup/cgroup.subtree_control
  done
else
  umount --lazy /sys/fs/cgroup
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    tree=/sys/fs/cgroup/${controllers#name=}
    case $controllers in
      '') mkdir "${tree}unified" && mount -t cgroup2 cgroup2 "${tree}unified" ;;
      name=*) mkdir "$tree" && mount -t cgroup -o "none,$controllers" cgroup "$tree" ;;
      *) mkdir "$tree" && mount -t cgroup -o "$controllers" cgroup "$tree" ;;
    esac
    # All pods together would weigh as much as one of the API server's threads, and starve on a busy machine.
    if [ -f "$tree/cpu.shares" ]; then mkdir "$tree/k8s.io" && echo 8192 >"$tree/k8s.io/cpu.shares"; fi
  done </proc/self/cgroup
fi

# The kubelet insists on three machine-wide settings. It gets private copies, and the machine keeps its own.
for tree in vm kernel; do
  mount --bind /proc/sys/$tree /proc/sys/$tree
  mount -o remount,bind,ro /proc/sys/$tree
done
for setting in vm/overcommit_memory=1 kernel/panic=10 kernel/panic_on_oops=1; do
  copy=/run/$(basename "${setting%=*}")
  echo "${setting#*=}" >"$copy"
  mount --bind "$copy" "/proc/sys/${setting%=*}"
done
mount --make-rshared /

# The default route ends on a bridge with no ports: nothing leaves this network namespace.
ip link set lo up
ip link add node0 type bridge
ip link set node0 up
# The settings under /proc/sys/net belong to the network namespace, so the machine keeps its own.
for address in $(echo "$addresses" | tr , ' '); do
  case $address in
    *:*)
      # An address cannot be used during duplicate address detection, which would delay each pod's first packets.
      for interface in all default; do echo 0 >/proc/sys/net/ipv6/conf/$interface/accept_dad; done
      # A namespace can inherit this setting from a machine that has switched IPv6 off.
      echo 0 >/proc/sys/net/ipv6/conf/all/disable_ipv6
      ip address add "$address/64" dev node0 nodad
      ip -6 route add default dev node0
      echo 1 >/proc/sys/net/ipv6/conf/all/forwarding
      ;;
    *)
      ip address add "$address/24" dev node0
      ip route add default dev node0
      echo 1 >/proc/sys/net/ipv4/ip_forward
      ;;
  esac
done

cd /run/state
"$@" &
wait $!
