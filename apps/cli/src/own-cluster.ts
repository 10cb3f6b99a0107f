// `trimtab up --context`: Trimtab on a cluster that the user already has.
import { join } from 'node:path';
import { chartFolder, chartNamespace, chartVersion, images, workspace } from '@trimtab/local-cluster';
import { withSteps, type Progress, type Step } from '@trimtab/step-list';
import { execa } from 'execa';
import { chosenCluster } from './contexts.ts';
import { paths } from './local/state.ts';
import { announce, commands, UserError } from './terminal.ts';

export interface OwnClusterOptions {
  context: string;
  registry?: string | undefined;
  full?: boolean | undefined;
  values?: string[] | undefined;
}

type Run = (program: string, args: string[], more?: { input?: string; progress?: Progress }) => Promise<string>;

interface ContextView {
  contexts: [{ context: { extensions?: { extension: { provider?: string } }[] } }];
}

const apps = ['supabase-operator', 'secret-sync-controller', 'dns-zone-controller'];
const instancesCrd = 'supabaseinstances.supacontrol.qubitquilt.com';
/** Their images come to several gigabytes. */
const services = ['auth', 'rest', 'realtime', 'storage', 'imgproxy', 'meta', 'studio', 'functions', 'pooler'];

/** The command that hands an image of Docker's to the cluster's nodes. */
async function loaderFor(context: string, run: Run): Promise<[program: string, ...args: string[]]> {
  if (context.startsWith('kind-')) return ['kind', 'load', 'docker-image', `--name=${context.slice('kind-'.length)}`];
  const { contexts } = JSON.parse(await run('kubectl', ['config', 'view', '--minify', '--output=json'])) as ContextView;
  if (contexts[0].context.extensions?.some(({ extension }) => extension.provider === 'minikube.sigs.k8s.io')) {
    return ['minikube', 'image', 'load', `--profile=${context}`];
  }
  throw new UserError(
    `${context} is neither kind nor minikube. Push the images, and name their place with --registry.`,
  );
}

/** Returns the app's values. The annotation restarts its pods when, and only when, the image has changed. */
function buildAndLoad(
  app: string,
  [loader, ...loaderArgs]: [string, ...string[]],
  run: Run,
  step: Step,
  image = `localhost/trimtab/${app}:${chartVersion()}`,
): Promise<object> {
  return step(`Build and load ${app}`, async (progress) => {
    progress.status('docker build');
    const id = await run('docker', ['build', '--quiet', `--build-arg=APP=${app}`, `--tag=${image}`, workspace], {
      progress,
    });
    progress.status(`loading it with ${loader}`);
    await run(loader, [...loaderArgs, image], { progress });
    return { image: { registry: 'localhost' }, podAnnotations: { 'trimtab.local/image': id } };
  });
}

/** The release's `global.imageRegistry` is kept, and would win over the images that were asked for. */
function refuseOtherRegistry(releaseValues: string, registry: string | undefined): void {
  const kept = (JSON.parse(releaseValues) as { global?: { imageRegistry?: string } } | null)?.global?.imageRegistry;
  if (kept && kept !== registry) {
    throw new UserError(
      `The release takes its images from ${kept}. Pass --registry ${kept}, or change its global.imageRegistry with Helm.`,
    );
  }
}

export async function upOnOwnCluster({
  context,
  registry,
  full = false,
  values = [],
}: OwnClusterOptions): Promise<void> {
  const { kubeconfig } = await chosenCluster(context);
  // Helm's own variables could name another cluster.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('HELM_KUBE'));
  const env = { ...Object.fromEntries(inherited), KUBECONFIG: kubeconfig };
  const run: Run = async (program, args, { input = '', progress } = {}) => {
    const cancel = progress && { cancelSignal: progress.signal };
    const result = await execa(program, args, { env, extendEnv: false, input, reject: false, ...cancel });
    if (result.code === 'ENOENT') throw new UserError(`This needs ${program}, which is not on PATH.`);
    for (const line of result.stderr.split('\n').filter(Boolean)) (progress?.log ?? announce)(line);
    if (result.failed) throw new UserError(`\`${program} ${args[0] ?? ''}\` failed.`);
    return result.stdout;
  };
  const helm = (args: string[], more?: Parameters<Run>[2]): Promise<string> =>
    run('helm', [...args, `--namespace=${chartNamespace}`], more);

  const isInstalled = (await helm(['list', '--short', '--filter=^trimtab$'])) !== '';
  if (isInstalled) refuseOtherRegistry(await helm(['get', 'values', 'trimtab', '--output=json']), registry);
  // Projects and their CRD outlive a release.
  const isNew = !isInstalled && (await run('kubectl', ['get', 'crd', instancesCrd, '--ignore-not-found'])) === '';
  const loader = registry === undefined ? await loaderFor(context, run) : undefined;
  const again = 'It is safe to run this again.';
  // Helm marks its release as failed when it is asked to end. Left pending, the release would refuse the next upgrade.
  const options = {
    log: join(paths.home, 'up-context.log'),
    whenInterrupted: again,
    whenFailed: again,
    waitForSteps: true,
  };
  await withSteps(options, async (step) => {
    const ours: Record<string, object> = {};
    for (const app of apps) ours[app] = loader ? await buildAndLoad(app, loader, run, step) : { image: { registry } };
    if (loader) await buildAndLoad('database-tools', loader, run, step, images.databaseToolsImage.names[0]);
    // Without --full, components are switched off only on a new cluster, since that stops them in every project.
    if (full || isNew) {
      const COMPONENT_DEFAULTS = Object.fromEntries(services.map((name) => [name, { enabled: full }]));
      ours['supabase-operator'] = { ...ours['supabase-operator'], settings: { COMPONENT_DEFAULTS } };
    }
    const files = ['-', ...values].map((file) => `--values=${file}`);
    const flags = ['--install', '--create-namespace', '--reset-then-reuse-values', '--wait', '--timeout=10m', ...files];
    await step("Install Trimtab's Helm chart", (progress) => {
      progress.status(`waiting for its pods in ${context}`);
      return helm(['upgrade', 'trimtab', chartFolder, ...flags], { input: JSON.stringify(ours), progress });
    });
  });
  announce('');
  console.log(`Trimtab is running in ${context}. Apply a SupabaseInstance, and then try:
  ${commands.trimtab} status --context ${context} --watch
  ${commands.trimtab} verify NAME --context ${context}`);
}
