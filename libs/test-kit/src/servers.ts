// Apart from the index, which loads the Kubernetes client: that would double the start-up time of a short command.
export { clusterAdmin, writeKubeconfig, type ClusterAdmin, type ClusterCredentials } from './servers/cluster-admin.ts';
export {
  startControlPlane,
  startControlPlaneIn,
  type ControlPlane,
  type ControlPlaneOptions,
} from './servers/control-plane.ts';
export { installCrds, type Crd } from './servers/crds.ts';
export { eventually, type EventuallyOptions } from './servers/eventually.ts';
export { whileLocked } from './servers/folder-lock.ts';
export { onFreePort, reservePort } from './servers/ports.ts';
export { makePrivateFolder, randomToken, readOrCreate, writePrivateFile } from './servers/private-files.ts';
export { findOrInstallPrograms, type Programs } from './servers/programs.ts';
export { startServerProcess, type ServerProcess } from './servers/server-process.ts';
export { inTempFolder, tempFolder, type TempFolder } from './servers/temp-folder.ts';
