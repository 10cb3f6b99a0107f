import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writePrivateFile, type ClusterAdmin } from '@trimtab/test-kit/servers';
import { execa } from 'execa';
import { parse } from 'yaml';
import type { ImageRecipe } from './images/recipe.ts';
import { appImage, bundleApp } from './images/recipes/app.ts';
import { redisImage } from './images/recipes/redis.ts';
import type { LocalNode } from './node/local-node.ts';
import { workspace } from './programs.ts';

const chartIn = (checkout: string): string => join(checkout, 'charts', 'trimtab');

export const chartFolder: string = chartIn(workspace);
export const chartNamespace = 'trimtab-system';

/** The apps that have a chart and reconcile something, which the console does not. */
export function controllers(checkout: string = workspace): string[] {
  const charts = readdirSync(join(chartIn(checkout), 'charts'));
  return charts.filter((name) => existsSync(join(checkout, 'apps', name, 'src', 'app.ts')));
}

export function chartVersion(): string {
  return (parse(readFileSync(join(chartFolder, 'Chart.yaml'), 'utf8')) as { appVersion: string }).appVersion;
}

/** Runs Helm on this cluster, in Trimtab's namespace, whatever the user's own Helm settings say. */
export async function helm({ kubeconfig }: Pick<ClusterAdmin, 'kubeconfig'>, args: readonly string[]): Promise<string> {
  const home = join(dirname(kubeconfig), 'helm');
  const env = { PATH: process.env.PATH, HOME: home, KUBECONFIG: kubeconfig };
  return (await execa('helm', [...args, `--namespace=${chartNamespace}`], { env, extendEnv: false })).stdout;
}

/** Installs or upgrades the release `trimtab`, without waiting for pods. Of two sets of values, the later wins. */
async function applyChart(admin: ClusterAdmin, chart: string, ...values: object[]): Promise<void> {
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await admin.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: chartNamespace, labels } });
  // After an interrupted run, Helm would wait for ever for it to finish.
  const pending = encodeURIComponent('owner=helm,status in (pending-install,pending-upgrade)');
  await admin.request('DELETE', `/api/v1/namespaces/${chartNamespace}/secrets?labelSelector=${pending}`);
  const files = values.map((each, index) =>
    writePrivateFile(join(dirname(admin.kubeconfig), `values-${index}.json`), JSON.stringify(each)),
  );
  const flags = ['--install', '--force-conflicts', '--history-max=3', ...files.map((file) => `--values=${file}`)];
  await helm(admin, ['upgrade', 'trimtab', chart, ...flags]);
}

export interface ChartOptions {
  /** The others are switched off. */
  controllers: readonly string[];
  values: object;
  imageCache: string;
  /** Each app's bundle, where the caller has built it already. */
  bundles?: Record<string, string>;
  /** Another checkout, with its apps built. Its chart and controllers are installed in place of this one's. */
  release?: string;
}

/** Builds the controllers' images from source, and applies the chart. Only a controller whose code changed restarts. */
export async function installChart(node: LocalNode, options: ChartOptions): Promise<void> {
  const { release } = options;
  // Both charts may have one version, and a pod of the release must never start on this checkout's image.
  const tag = release ? 'released' : chartVersion();
  const build = async (app: string): Promise<[string, ImageRecipe]> => {
    const built = release ? join(release, 'dist/apps', app) : options.bundles?.[app];
    return [app, appImage(app, tag, built ?? (await bundleApp(app, join(node.folder, 'bundles', app))))];
  };
  const recipes = new Map(await Promise.all(options.controllers.map(build)));
  const digests = await node.loadImages([redisImage, ...recipes.values()], options.imageCache);

  const switches = controllers(release).map((app) => {
    const recipe = recipes.get(app);
    const podAnnotations = recipe && { 'trimtab.local/image': digests.get(recipe) };
    return [app, { enabled: recipe !== undefined, podAnnotations, ...(release && { image: { tag } }) }] as const;
  });
  await applyChart(node, chartIn(release ?? workspace), Object.fromEntries(switches), options.values);
}
