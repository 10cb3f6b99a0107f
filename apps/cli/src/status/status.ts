import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chartFolder, controllers } from '@trimtab/local-cluster';
import { defineKind, hasCode, Informer, kinds, KubeClient, messageOf, type Kind } from '@trimtab/reconcile-kit';
import type { Crd, Selection } from '@trimtab/reconcile-kit';
import { pino } from 'pino';
import { parse } from 'yaml';
import { chosenCluster } from '../contexts.ts';
import { drawTrees, isAllReady, treeOf, type Entry, type Resource } from './tree.ts';

export interface StatusOptions {
  context?: string;
  watch?: boolean;
  json?: boolean;
}

/** The objects of one kind as they are now, or why they cannot be read. Unset if the cluster lacks the kind. */
type View = (() => Resource[]) | string | undefined;

const redrawMs = 500;

function kindsOf(controller: string): Kind[] {
  return globSync(join(chartFolder, 'charts', controller, 'definitions/*.yaml')).map((file) => {
    const { group, names, scope, versions } = (parse(readFileSync(file, 'utf8')) as Crd).spec;
    const apiVersion = `${group}/${versions[0]?.name ?? ''}`;
    return defineKind({ apiVersion, kind: names.kind, plural: names.plural, namespaced: scope === 'Namespaced' });
  });
}

async function view(client: KubeClient, watch: boolean, kind: Kind, selection: Selection = {}): Promise<View> {
  try {
    const listed = await client.list(kind, selection);
    if (!watch) return () => listed;
    const informer = new Informer(client, kind, pino({ level: 'error' }, process.stderr), selection);
    void informer.run(new AbortController().signal);
    return () => (informer.synced ? informer.list() : listed);
  } catch (error) {
    if (hasCode(error, 404)) return undefined;
    if (hasCode(error, 403)) return messageOf(error);
    throw error;
  }
}

/** Returns a function that gives the controller's tree as it is then, or none if the cluster lacks its kinds. */
async function follow(
  client: KubeClient,
  { watch, hasPods }: Record<'watch' | 'hasPods', boolean>,
  controller: string,
): Promise<() => Entry[]> {
  const matchLabels = { 'app.kubernetes.io/part-of': 'trimtab', 'app.kubernetes.io/name': controller };
  const [deployments, ...views] = await Promise.all([
    view(client, watch, kinds.Deployment, { labelSelector: { matchLabels } }),
    ...kindsOf(controller).map((kind) => view(client, watch, kind)),
  ]);
  const read = (each: View): Resource[] => (typeof each === 'function' ? each() : []);
  const problems = [deployments, ...views].filter((each) => typeof each === 'string');
  if (views.every((each) => each === undefined)) return () => [];
  return () => {
    const running = read(deployments);
    const absent = hasPods && running.length === 0 && problems.length === 0 ? ['it has no Deployment'] : [];
    const objects = views.flatMap(read);
    return [treeOf({ controller, deployments: running, objects, problems: [...problems, ...absent] })];
  };
}

/** Exits with 1 while anything is not ready. With `watch`, it prints again at each change until it is interrupted. */
export async function status({ context, watch = false, json = false }: StatusOptions): Promise<void> {
  const { kubeconfig, hasPods } = await chosenCluster(context);
  const client = KubeClient.connect({ name: 'trimtab', kubeconfig }).with({ timeoutMs: 15_000 });
  const sources = await Promise.all(controllers().map((controller) => follow(client, { watch, hasPods }, controller)));
  let shown = '';
  for (;;) {
    const trees = sources.flatMap((source) => source());
    const ready = trees.length > 0 && trees.every(isAllReady);
    const text = json ? JSON.stringify({ ready, controllers: trees }) : drawTrees(trees);
    if (text !== shown) {
      if (watch && !json) console.clear();
      console.log(text);
      shown = text;
    }
    if (!watch) {
      process.exitCode = ready ? 0 : 1;
      return;
    }
    await sleep(redrawMs);
  }
}
