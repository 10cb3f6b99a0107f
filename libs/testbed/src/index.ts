export {
  eventually,
  gitRepositoryCrd,
  installCrds,
  onFreePort,
  publishGitRepository,
  reservePort,
  startArtifactServer,
  startServerProcess,
} from '@trimtab/local-cluster';
export type {
  ArtifactServer,
  ClusterAdmin,
  ControlPlane,
  FluxArtifact,
  Postgres,
  Redis,
  ServerProcess,
  Vault,
} from '@trimtab/local-cluster';
export { startControlPlane, startPostgres, startRedis, startVault } from './servers.ts';
export { tempFolder, type TempFolder } from './temp-folder.ts';
