export { nodeAddress } from './network.ts';

/** Where the API server listens inside the node. Loopback has IPv4 even on a node that has only IPv6. */
export const apiServer = { host: '127.0.0.1', port: 6443 };

/** Where the node's own processes see its state folder. */
export const stateInsideNode = '/run/state';
/** A client names a host and port here, as a line of JSON, and is then connected to it. */
export const dialSocket = '/run/dial.sock';
export const containerdSocket = '/run/containerd/containerd.sock';

/** What the supervisor prints once pods can be scheduled. */
export const readyLine = 'The node is ready.';

/** Nothing outside can be reached from the node, a proxy included. */
export const withoutProxy = { NO_PROXY: '*', no_proxy: '*' };

/** Holds the API server's process id, as the node numbers it. */
export const apiServerPidFile = '/run/kube-apiserver.pid';
