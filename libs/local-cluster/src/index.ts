export { clusterAdmin, writeKubeconfig, type ClusterAdmin, type ClusterCredentials } from './cluster-admin.ts';
export { installCrds, type Crd } from './crds.ts';
export { eventually, type EventuallyOptions } from './eventually.ts';
export { whileLocked } from './folder-lock.ts';
export { gitRepositoryCrd, publishFolder, publishGitRepository, type ArtifactShelf } from './flux-source.ts';
export { makePrivateFolder, randomToken, readOrCreate, writePrivateFile } from './private-files.ts';
export { startArtifactServer, type ArtifactServer, type FluxArtifact } from './servers/artifact-server.ts';
export { startControlPlane, type ControlPlane, type ControlPlaneOptions } from './servers/control-plane.ts';
export { onFreePort, reservePort, type ReservedPort } from './servers/ports.ts';
export { startPostgres, type Postgres, type PostgresOptions } from './servers/postgres.ts';
export { startRedis, type Redis } from './servers/redis.ts';
export { startServerProcess, type ServerCommand, type ServerProcess } from './servers/server-process.ts';
export { startVault, type Vault } from './servers/vault.ts';
export type { ImageRecipe, Layer } from './images/recipe.ts';
export * as images from './images/recipes/index.ts';
export { removeCgroups } from './node/cgroups.ts';
export { connectToNode, type Invocation, type LocalNode } from './node/local-node.ts';
export { containerMemoryBytes, signalApiServer, signalContainer } from './node/processes.ts';
export { nodeLacks, startNode, type RunningNode } from './node/start-node.ts';
export { addOns, applyAddOn, type AddOn } from './add-ons/add-ons.ts';
export { accountFiles } from './images/recipe.ts';
export { shellLayer } from './images/recipes/busybox.ts';
export { nodeAddress } from './node/layout.ts';
export {
  applyChart,
  chartFolder,
  chartNamespace,
  chartVersion,
  controllers,
  helm,
  installChart,
  type ChartOptions,
} from './chart.ts';
export { imageEnvironment, unpackImage } from './images/build-image.ts';
export { appImage, bundleApp } from './images/recipes/app.ts';
export { workspace } from './programs.ts';
export { waitForDeployments } from './rollouts.ts';
