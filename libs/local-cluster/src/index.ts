export {
  clusterAdmin,
  eventually,
  installCrds,
  makePrivateFolder,
  onFreePort,
  randomToken,
  readOrCreate,
  reservePort,
  startControlPlaneIn as startControlPlane,
  startServerProcess,
  whileLocked,
  writeKubeconfig,
  writePrivateFile,
  type ClusterAdmin,
  type ClusterCredentials,
  type ControlPlane,
  type Crd,
  type ServerProcess,
} from '@trimtab/test-kit/servers';
export { gitRepositoryCrd, publishFolder, publishGitRepository, type ArtifactShelf } from './flux-source.ts';
export { packFolder, startArtifactServer, type FluxArtifact } from './servers/artifact-server.ts';
export { startPostgres, type Postgres, type PostgresOptions } from './servers/postgres.ts';
export { startRedis, type Redis } from './servers/redis.ts';
export { startVault, type Vault } from './servers/vault.ts';
export type { ImageRecipe } from './images/recipe.ts';
export { images } from './images/recipes/index.ts';
export { removeCgroups } from './node/cgroups.ts';
export { connectToNode, type Invocation, type LocalNode } from './node/local-node.ts';
export {
  containerLiveHeapBytes,
  containerMemoryBytes,
  setPodFirewall,
  signalApiServer,
  signalContainer,
} from './node/processes.ts';
export { nodeLacks, startNode, type RunningNode } from './node/start-node.ts';
export { addOns, applyAddOn } from './add-ons/add-ons.ts';
export { shellLayer } from './images/recipes/busybox.ts';
export { nodeAddress } from './node/layout.ts';
export { chartFolder, chartNamespace, chartVersion, controllers, helm, installChart } from './chart.ts';
export { buildImage, imageEnvironment, unpackImage } from './images/build-image.ts';
export { appImage, bundleApp } from './images/recipes/app.ts';
export { workspace } from './programs.ts';
export { waitForDeployments } from './rollouts.ts';
export type { IpFamilies } from './node/network.ts';
export { findProgram } from './programs.ts';
export { databaseToolsFolder } from './images/recipes/database-tools.ts';
export { newerNamed } from './images/recipes/newer-bind.ts';
export { olderPostgresFolder, olderPostgresImage } from './images/recipes/older-postgres.ts';
