import * as local from '@trimtab/local-cluster';
import { inTempFolder } from './temp-folder.ts';

export interface TestControlPlaneOptions extends local.ControlPlaneOptions {
  /** Installed and served before the control plane is returned. */
  crds?: readonly local.Crd[];
}

export async function startControlPlane(options: TestControlPlaneOptions = {}): Promise<local.ControlPlane> {
  const controlPlane = await inTempFolder('control-plane', (folder) => local.startControlPlane(folder, options));
  try {
    if (options.crds?.length) await local.installCrds(controlPlane, options.crds);
    return controlPlane;
  } catch (error) {
    await controlPlane.stop();
    throw error;
  }
}

export function startRedis(): Promise<local.Redis> {
  return inTempFolder('redis', local.startRedis);
}

export function startVault(): Promise<local.Vault> {
  return inTempFolder('vault', local.startVault);
}

export function startPostgres(options?: local.PostgresOptions): Promise<local.Postgres> {
  return inTempFolder('postgres', (folder) => local.startPostgres(folder, options));
}
