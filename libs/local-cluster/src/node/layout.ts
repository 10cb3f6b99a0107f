/** The node's addresses. They exist only inside its network namespace. */
export const nodeAddress = '10.213.0.1';
export const apiServer = { host: '127.0.0.1', port: 6443 };
export const podRange = '10.214.0.0/24';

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
