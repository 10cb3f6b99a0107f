/** The node's addresses. They exist only inside its network namespace. */
export const nodeAddress = '10.213.0.1';
export const podRange = '10.214.0.0/24';

/** Where the node's own processes see its state folder. */
export const stateInsideNode = '/run/state';
export const apiSocket = '/run/api.sock';
export const containerdSocket = '/run/containerd/containerd.sock';

/** What the supervisor prints once pods can be scheduled. */
export const readyLine = 'The node is ready.';

/** Nothing outside can be reached from the node, a proxy included. */
export const withoutProxy = { NO_PROXY: '*', no_proxy: '*' };
