export {
  appImage,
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
export { FaultProxy, faults, proxyKubeconfig, seriesIn, startControlPlane, sumMetric } from '@trimtab/test-kit';
export { tempFolder, type TempFolder } from '@trimtab/test-kit/servers';
export { databaseSettingsOf, startPostgres, startRedis, startVault } from './servers.ts';
export { FaultHarness, Fleet, startApp, type AppOptions, type RunningApp } from './apps/start-app.ts';
export { codeBlocks, workspaceRoot } from './code-blocks.ts';
export { apiUrlOf, callApi } from './apps/api-client.ts';
export { runShellExamples } from './shell-examples.ts';
export { images, nodeAddress, olderPostgresImage, shellLayer, type ImageRecipe } from '@trimtab/local-cluster';
export {
  databaseTools,
  newerNamedCommand,
  nodeStartTimeoutMs,
  olderPostgresPrograms,
  startNode,
  type TestNode,
} from './node.ts';
export { startBundle, type RunningBundle } from './apps/start-bundle.ts';
export { ourCrds, startBuiltApp } from './apps/built-apps.ts';
export { fluxCrds, fluxInstallation } from './flux-install.ts';
export { kubeconfigToNowhere } from './apps/no-cluster.ts';
export { loopbackCertificate } from './loopback-certificate.ts';
export { startOutboundProxy } from './outbound-proxy.ts';
export { findProgram } from '@trimtab/local-cluster';
export { openShiftUser, startOpenShiftControlPlane } from './openshift.ts';
export { setPodFirewall, signalApiServer, signalContainer } from '@trimtab/local-cluster';
export { startReplica } from '@trimtab/test-kit';
export { isFullRun, pick, sample } from './sample.ts';
export { offlineSupabaseCli } from './supabase-cli.ts';
