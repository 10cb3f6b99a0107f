import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { nodeLacks, removeCgroups, writeKubeconfig } from '@trimtab/local-cluster';
import { checkDemo } from '../demo/checks.ts';
import { applyDemo } from '../demo/demo.ts';
import { announce, commands, table, UserError } from '../terminal.ts';
import { deploy } from './deploy.ts';
import { running, startKeeper, stopKeeper } from './keeper.ts';
import { connect } from './local-cluster.ts';
import { exclusively, paths, refuseStrangersFiles, removeState, type Running } from './state.ts';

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

function summary(state: Running, answers: [string, string][]): string {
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
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

/** Every step can be repeated, so this also finishes an interrupted start and recovers from a crash. */
export async function up(): Promise<void> {
  if (process.platform !== 'linux') {
    throw new UserError(
      `The local cluster needs Linux. To use a cluster of your own: ${commands.trimtab} up --context NAME`,
    );
  }
  await exclusively(async () => {
    const earlier = running();
    refuseStrangersFiles();
    if (earlier?.mode === 'processes' && nodeLacks() === undefined) {
      announce('A node can run now, and replaces the processes');
      await stopKeeper();
    }
    announce(running() ? 'The local cluster is already running' : 'Starting the local cluster');
    const state = await startKeeper();
    const cluster = connect(state);
    writeKubeconfig(paths.kubeconfig, cluster.admin);
    if (cluster.node) await deploy(cluster.node, cluster.vault.token);
    announce('Applying examples/demo, and checking it\n');
    await applyDemo(cluster);
    console.log(summary(state, await checkDemo(cluster)));
  });
}

export async function down(): Promise<void> {
  const stop = async (): Promise<boolean> => {
    if (!existsSync(paths.cluster)) return false;
    await stopKeeper();
    refuseStrangersFiles();
    await removeCgroups(paths.node);
    removeState();
    return true;
  };
  const found = process.platform === 'linux' && (await exclusively(stop));
  console.log(found ? 'The local cluster is stopped, and its data is removed.' : 'Nothing is running.');
}
