// The local cluster where there can be no node: an API server, and everything else as processes on loopback.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import * as local from '@trimtab/local-cluster';
import { parseAllDocuments } from 'yaml';
import { bundleControllers } from './bundles.ts';
import { paths, type Running } from './state.ts';

export interface Servers {
  running: Running;
  /** Resolves when one of them ends by itself. */
  ended: Promise<Error>;
  stop: () => Promise<void>;
}

const folderOf = (name: string): string => join(paths.processes, name);
const noProxy = ['localhost', '127.0.0.1', process.env.no_proxy ?? process.env.NO_PROXY].filter(Boolean).join();
const rightsAndCrds = /^(CustomResourceDefinition|ServiceAccount|(Cluster)?Role(Binding)?)$/;

/** The controllers get the rights that the chart gives their pods, and no more. */
async function installRights(admin: local.ClusterAdmin): Promise<void> {
  const switches = local.controllers().map((app) => `--set=${app}.enabled=true`);
  const rendered = await local.helm(admin, ['template', 'trimtab', local.chartFolder, ...switches]);
  const objects = parseAllDocuments(rendered)
    .map((document) => document.toJS() as (local.Crd & { kind: string }) | null)
    .filter((object) => object !== null)
    .filter(({ kind }) => rightsAndCrds.test(kind));
  const isCrd = ({ kind }: { kind: string }): boolean => kind === 'CustomResourceDefinition';
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: local.chartNamespace } };
  await admin.apply(namespace, ...objects.filter((object) => !isCrd(object)));
  await local.installCrds(admin, [...objects.filter(isCrd), local.gitRepositoryCrd]);
}

async function startController(
  [app, bundle]: [string, string],
  admin: local.ClusterAdmin,
  redis: string,
): Promise<local.ServerProcess> {
  const freePort = async (): Promise<number> => (await local.reservePort()).port;
  const port = await freePort();
  return local.startServerProcess({
    name: app,
    program: process.execPath,
    args: [join(bundle, 'main.js')],
    log: folderOf(`${app}.log`),
    env: {
      KUBECONFIG: await admin.kubeconfigFor(local.chartNamespace, `trimtab-${app}`),
      POD_NAMESPACE: local.chartNamespace,
      HOST: '127.0.0.1',
      PORT: String(port),
      SERVER_PORT: String(await freePort()),
      PRIMARY_PORTS: `${await freePort()},${await freePort()}`,
      REDIS_URL: redis,
      REDIS_PASSWORD: '',
      // The user's proxy cannot reach Vault or the artifact server, which are on loopback.
      NO_PROXY: noProxy,
      no_proxy: noProxy,
    },
    async ready() {
      const answer = await fetch(`http://127.0.0.1:${port}/readyz`);
      const problems = await answer.text();
      if (!answer.ok) throw new Error(problems);
    },
  });
}

/** Serves the files that `up` publishes, as the pod in flux-system does on a node. */
async function serveArtifacts(): Promise<string> {
  const server = createServer(({ url = '' }, response) => {
    const path = /^\/gitrepository\/\w+\.tar\.gz$/.test(url) ? url : 'missing';
    readFile(join(folderOf('artifacts'), path)).then(
      (archive) => response.end(archive),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function startProcesses(lacks: string): Promise<Servers> {
  const [controlPlane, redis, vault, artifacts, bundles] = await Promise.all([
    local.startControlPlane(folderOf('control-plane'), { controllerManager: true, durable: true }),
    local.startRedis(folderOf('redis')),
    local.startVault(folderOf('vault'), local.readOrCreate(paths.vaultToken, local.randomToken)),
    serveArtifacts(),
    bundleControllers(),
  ]);
  await installRights(controlPlane);
  const controllers = await Promise.all(
    Object.entries(bundles).map((each) => startController(each, controlPlane, redis.url)),
  );
  const { server, ca, token } = controlPlane;
  return {
    running: { mode: 'processes', lacks, credentials: { server, ca, token }, vault: vault.address, artifacts },
    ended: Promise.race([controlPlane, ...controllers].map(({ ended }) => ended)),
    async stop() {
      await Promise.all([...controllers, controlPlane, redis, vault].map(({ stop }) => stop()));
    },
  };
}
