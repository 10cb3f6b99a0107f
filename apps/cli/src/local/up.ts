import { relative } from 'node:path';
import { nodeLacks, writeKubeconfig } from '@trimtab/local-cluster';
import { withSteps, type Progress, type Step } from '@trimtab/step-list';
import { consoleSettings } from '../console.ts';
import { checkDemo } from '../demo/checks.ts';
import { applyDemo } from '../demo/demo.ts';
import { announce, commands, table, UserError } from '../terminal.ts';
import { bundleControllers, bundleUnlessCurrent } from './bundles.ts';
import { startConsole } from './console-process.ts';
import { buildImages, deploy } from './deploy.ts';
import { running, startKeeper, stopKeeper } from './keeper.ts';
import { connect } from './local-cluster.ts';
import { createState, exclusively, paths, refuseStrangersFiles, type Running } from './state.ts';

function suggestions({ mode }: Running): string[] {
  const exec = `${commands.trimtab} exec`;
  const onNode = [`${exec} kubectl get pods --all-namespaces`, `${exec} dig +short shop-api.supabase.test`];
  return [
    `${commands.trimtab} status`,
    ...(mode === 'node' ? onNode : []),
    `${exec} vault kv list secret`,
    commands.down,
  ];
}

function summary(state: Running, answers: [string, string][], link: string): string {
  const nearby = relative(process.cwd(), paths.kubeconfig);
  const withoutNode =
    state.mode === 'processes' &&
    `Supabase projects and DNS servers are pods, and the node for them needs ${state.lacks}.\n` +
      'The controllers run as processes, and only the secrets demo was applied.';
  const paragraphs = [
    `Trimtab is running. Checked just now:\n${table(answers, '  ')}`,
    withoutNode,
    `Try:\n${suggestions(state)
      .map((command) => `  ${command}`)
      .join('\n')}`,
    `Your own kubectl reaches it with KUBECONFIG=${nearby.startsWith('..') ? paths.kubeconfig : nearby}`,
    `Open the console, with a link that works once: ${link}`,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

async function startCluster({ status }: Progress): Promise<Running> {
  if (running()?.mode === 'processes' && nodeLacks() === undefined) {
    status('a node can run now, and replaces the processes');
    await stopKeeper();
  }
  status(nodeLacks() === undefined ? 'etcd, the API server, containerd and the kubelet' : 'as processes');
  return startKeeper();
}

/** Returns the summary. Without a node, the keeper bundles the controllers itself, since it runs them. */
async function startAndCheck(step: Step, wasRunning: boolean): Promise<string> {
  const withNode = wasRunning || nodeLacks() === undefined;
  const starting = step('Start the cluster', startCluster);
  // For a node that runs, there is no wait to make use of, and loading the images builds those that have changed.
  const images = withNode && !wasRunning ? step('Build the images', buildImages) : undefined;
  const bundles = withNode ? step('Bundle the controllers', bundleControllers) : undefined;
  const [state] = await Promise.all([starting, images]);

  const cluster = connect(state);
  writeKubeconfig(paths.kubeconfig, cluster.admin);
  if (cluster.node) await deploy(cluster.node, cluster.vault.token, bundles ?? bundleControllers(), step);
  return step('Apply the demo, and check it', async ({ status }) => {
    await applyDemo(cluster);
    // The check is mostly waiting, so the console is built meanwhile.
    const [answers, bundle] = await Promise.all([checkDemo(cluster, status), bundleUnlessCurrent('console')]);
    return summary(state, answers, await startConsole(bundle, await consoleSettings(paths.kubeconfig)));
  });
}

/** Every step can be repeated, so this also finishes an interrupted start and recovers from a crash. */
export async function up(): Promise<void> {
  if (process.platform !== 'linux') {
    throw new UserError(
      `The local cluster needs Linux. To use a cluster of your own: ${commands.trimtab} up --context NAME`,
    );
  }
  const waysOn = `\`${commands.up}\` goes on from here, and \`${commands.down}\` removes what has been started.`;
  await exclusively(async () => {
    const wasRunning = running()?.mode === 'node';
    refuseStrangersFiles();
    createState();
    const options = { log: paths.upLog, whenInterrupted: waysOn, whenFailed: waysOn };
    const text = await withSteps(options, (step) => startAndCheck(step, wasRunning));
    announce('');
    console.log(text);
  });
}
