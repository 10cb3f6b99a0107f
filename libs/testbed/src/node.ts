import { join } from 'node:path';
import * as local from '@trimtab/local-cluster';
import { inTempFolder } from '@trimtab/test-kit/servers';
import { applyOpenShiftAdmission, openShiftApiServerFlags } from './openshift.ts';

export interface TestNodeOptions {
  /** Nothing can be pulled, so this names every image that the test's pods use. */
  images?: readonly local.ImageRecipe[];
  crds?: readonly local.Crd[];
  /** Start Traefik: the default IngressClass `traefik`, on ports 80 and 443 of the node's `address`. */
  ingress?: boolean;
  /** Default IPv4 alone. */
  ipFamilies?: local.IpFamilies;
  /** Admit pods and EndpointSlices as OpenShift does. The chart then needs `global.openshift`. */
  openshift?: boolean;
}

export interface TestNode extends local.RunningNode {
  /** Loads more images. */
  load: (...recipes: local.ImageRecipe[]) => Promise<void>;
  /**
   * Bundles these controllers from source, installs or upgrades the chart with only them switched on, and waits for
   * their pods: Deployment `trimtab-<controller>` in `trimtab-system`, under the chart's RBAC permissions. It brings their CRDs.
   */
  installChart: (controllers: readonly string[], values?: object) => Promise<void>;
}

const imageCache = join(local.workspace, '.local', 'cache', 'images');

/** The folder whose `bin` has `patroni`, `patronictl`, `pgbackrest` and `python3`. The first call on a machine downloads them. */
export function databaseTools(): Promise<string> {
  return local.databaseToolsFolder(imageCache);
}

/** The folder of PostgreSQL 15's programs, for `startPostgres`. The first call on a machine downloads them. */
export async function olderPostgresPrograms(): Promise<string> {
  return join(await local.olderPostgresFolder(imageCache), 'bin');
}

/** The command of BIND 9.20's `named`. The first call on a machine downloads it. */
export function newerNamedCommand(): Promise<string[]> {
  return local.newerNamed(imageCache);
}

/** How long a `beforeAll` that starts a node may take on an overloaded machine. */
export const nodeStartTimeoutMs = 600_000;

/** Starts a one-node cluster of the caller's own. `startApp(app, { kubeconfig: node.kubeconfig })` runs an app on it. */
export async function startNode(options: TestNodeOptions = {}): Promise<TestNode> {
  const { images = [], crds = [], ingress = false, ipFamilies, openshift = false } = options;
  const apiServerFlags = openshift ? openShiftApiServerFlags : [];
  const node = await inTempFolder('node', (folder) => local.startNode(folder, { ipFamilies, apiServerFlags }));
  const load = async (...recipes: local.ImageRecipe[]): Promise<void> => {
    await node.loadImages(recipes, imageCache);
  };
  try {
    if (openshift) await applyOpenShiftAdmission(node);
    await load(...images, ...(ingress ? [local.images.traefikImage] : []));
    if (ingress) await local.applyAddOn(node, 'traefik');
    if (crds.length > 0) await local.installCrds(node, crds);
    if (ingress) await local.waitForDeployments(node, 'traefik');
    const installChart: TestNode['installChart'] = async (controllers, values = {}) => {
      await local.installChart(node, { controllers, values, imageCache });
      await local.waitForDeployments(node, local.chartNamespace);
    };
    return { ...node, load, installChart };
  } catch (error) {
    await node.stop();
    throw error;
  }
}
