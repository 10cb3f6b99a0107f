export {
  bundleApp,
  controllers,
  eventually,
  gitRepositoryCrd,
  installCrds,
  onFreePort,
  publishGitRepository,
  reservePort,
  startArtifactServer,
  startServerProcess,
} from '@trimtab/local-cluster';
export type { ClusterAdmin, ControlPlane, FluxArtifact, Postgres, Redis } from '@trimtab/local-cluster';
export { databaseSettingsOf, startControlPlane, startPostgres, startRedis, startVault } from './servers.ts';
export { tempFolder, type TempFolder } from './temp-folder.ts';
export { proxyKubeconfig, seriesIn, startApp, sumMetric, type AppOptions, type RunningApp } from './apps/start-app.ts';
export { FaultHarness } from './faults/fault-harness.ts';
export { FaultProxy } from './faults/fault-proxy.ts';
export { faults } from './faults/faults.ts';
export { Fleet } from './faults/fleet.ts';
export { codeBlocks, workspaceRoot } from './code-blocks.ts';
export { apiUrlOf, callApi } from './apps/api-client.ts';
export { runShellExamples } from './shell-examples.ts';
export { images, nodeAddress, shellLayer, type ImageRecipe } from '@trimtab/local-cluster';
export { databaseTools, nodeStartTimeoutMs, startNode, type TestNode } from './node.ts';
export { startBundle, type RunningBundle } from './apps/start-bundle.ts';
export { ourCrds, startBuiltApp } from './apps/built-apps.ts';
export { kubeconfigToNowhere } from './apps/no-cluster.ts';
export { loopbackCertificate } from './loopback-certificate.ts';
export { startOutboundProxy } from './outbound-proxy.ts';
export { findProgram } from '@trimtab/local-cluster';
export { openShiftUser, startOpenShiftControlPlane } from './openshift.ts';
