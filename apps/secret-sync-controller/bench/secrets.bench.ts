// The built controller on a real API server and real Vault. docs/benchmarks.md gives the method.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { archiveLimits } from '@trimtab/flux-sources';
import { Informer, isFailing, isReady, KubeClient, kinds, toCrd } from '@trimtab/reconcile-kit';
import {
  eventually,
  FaultProxy,
  gitRepositoryCrd,
  publishGitRepository,
  startArtifactServer,
  startBuiltApp,
  startControlPlane,
  startVault,
  sumMetric,
  tempFolder,
  workspaceRoot,
  type FluxArtifact,
  type RunningBundle,
  type TempFolder,
} from '@trimtab/testbed';
import { benchOptions, inPool, interleave, Report, secondsOf } from '@trimtab/testbed/bench';
import { execa } from 'execa';
import { pino } from 'pino';
import { parse } from 'yaml';
import { SecretManagerConfig } from '../src/api/config.ts';
import { runBareLoop, runScript, type Mount } from './baselines.ts';
import { largeKustomization } from './large-kustomization.ts';
import { peakMiB, residentMiB } from './peak-memory.ts';

const { small, size, runs, wants } = benchOptions(['first', 'change', 'scale', 'fairness', 'memory']);
const files = small ? 5 : 100;
const keysPerFile = 20;
const keys = files * keysPerFile;
const scriptFiles = small ? 1 : 2;
const namespace = 'default';
const patience = { timeoutMs: 30 * 60_000 };

const [cluster, vault, artifacts] = await Promise.all([
  startControlPlane({ crds: [toCrd(SecretManagerConfig), gitRepositoryCrd] }),
  startVault(),
  startArtifactServer(),
]);
const client = KubeClient.connect({ name: 'bench', kubeconfig: cluster.kubeconfig });
const configs = new Informer(client, SecretManagerConfig, pino({ level: 'silent' }));
const [checkout, proxy, ended] = [tempFolder('bench'), await FaultProxy.start(vault.address), new AbortController()];
const scratch = tempFolder('scratch');
const { stdout: ageKey } = await execa`age-keygen`;
const report = new Report();

const newValue = (): string => randomBytes(24).toString('base64url');
const plaintexts = Array.from({ length: files }, () =>
  Array.from({ length: keysPerFile }, (_, key) => `KEY_${key}=${newValue()}\n`),
);
const ciphertexts: string[] = [];
const pathOf = (file: number): string =>
  `service${file}/deployment-configuration/profiles/prod/application.secrets.env`;

async function encrypt(file: number): Promise<void> {
  const options = {
    input: plaintexts[file]?.join(''),
    env: { SOPS_DISABLE_VERSION_CHECK: '1' },
    stripFinalNewline: false,
  };
  const { stdout } = await execa(
    options,
  )`sops encrypt --age ${/age1\w+/.exec(ageKey)?.[0] ?? ''} --filename-override a.env`;
  ciphertexts[file] = stdout;
  checkout.write({ [pathOf(file)]: stdout });
}

/** The same files under ten times as many services. Each path is decrypted by itself. */
function writeTenfold(folder: TempFolder): void {
  for (let file = 0; file < files * 10; file++) folder.write({ [pathOf(file)]: ciphertexts[file % files] ?? '' });
}

async function addKeys(namespace: string): Promise<void> {
  await client.apply(kinds.Secret, { metadata: { name: 'vault', namespace }, stringData: { token: vault.token } });
  await client.apply(kinds.Secret, {
    metadata: { name: 'sops-private-key', namespace },
    stringData: { 'private-key': ageKey },
  });
}

let mounts = 0;
async function newMount(): Promise<Mount> {
  const mount = `run${++mounts}`;
  const headers = { 'x-vault-token': vault.token };
  await fetch(`${vault.address}/v1/sys/mounts/${mount}`, { method: 'POST', headers, body: '{"type":"kv-v2"}' });
  await eventually(async () => {
    if (!(await fetch(`${vault.address}/v1/${mount}/config`, { headers })).ok) throw new Error(`${mount} is not ready`);
  });
  return { address: vault.address, token: vault.token, mount };
}

async function newConfig(address = vault.address): Promise<string> {
  const { mount: name } = await newMount();
  const provider = { vault: { address, mount: name, auth: { tokenSecretRef: { name: 'vault' } } } };
  const spec = { sourceRef: { name }, secrets: { environment: 'prod' }, provider, reconcileInterval: '1d' };
  await client.create(SecretManagerConfig, { metadata: { name, namespace }, spec });
  await eventually(() => {
    if (configs.get({ name, namespace })?.status?.phase !== 'Pending')
      throw new Error('the controller has not seen it');
  });
  return name;
}

/** Seconds from the write of the source's status until the config is seen Ready at that revision. */
async function sync(name: string, artifact: FluxArtifact, expectedKeys: number): Promise<number> {
  const { promise: ready, resolve, reject } = Promise.withResolvers<undefined>();
  const stopListening = configs.onChange(({ object: config }) => {
    if (config.metadata.name !== name || config.status?.sourceRevision !== artifact.revision) return;
    if (isReady(config) && config.status.secretsSynced === expectedKeys) resolve(undefined);
    else if (isReady(config) || isFailing(config)) reject(new Error(config.status.description));
  });
  return secondsOf(() => Promise.all([ready, publishGitRepository(cluster, { name, namespace }, artifact)])).finally(
    stopListening,
  );
}

async function firstSync(artifact: FluxArtifact, expectedKeys: number): Promise<number> {
  const name = await newConfig();
  return sync(name, artifact, expectedKeys).finally(() => client.delete(SecretManagerConfig, { name, namespace }));
}

function startController(): Promise<RunningBundle> {
  const settings = { KUBECONFIG: cluster.kubeconfig, POD_NAMESPACE: namespace, TMPDIR: scratch.path };
  return startBuiltApp('secret-sync-controller', settings);
}

async function measureFirstSync(artifact: FluxArtifact): Promise<void> {
  const services = Array.from({ length: scriptFiles }, (_, file) => `service${file}`);
  const rateOf = async (count: number, work: (mount: Mount) => Promise<void>): Promise<number> => {
    const mount = await newMount();
    return count / (await secondsOf(() => work(mount)));
  };
  const rates = await interleave(
    {
      trimtab: async () => keys / (await firstSync(artifact, keys)),
      bare: () => rateOf(keys, (mount) => runBareLoop(mount, keys, newValue())),
      script: () => rateOf(scriptFiles * keysPerFile, (mount) => runScript(mount, checkout.path, services, ageKey)),
    },
    runs,
  );
  const measure = `First sync of ${keys.toLocaleString('en')} keys in ${files} files`;
  report.ratio(`${measure}, against sops and the vault CLI`, 'keys/s', rates.trimtab, rates.script, { atLeast: 30 });
  report.ratio(`${measure}, against a bare loop`, 'keys/s', rates.trimtab, rates.bare, { atLeast: 0.8 });
}

async function measureScale(artifact: FluxArtifact): Promise<void> {
  const large = tempFolder('bench');
  writeTenfold(large);
  const tenfold = await artifacts.publish(large.path).finally(large.remove);
  const { single, tenTimes } = await interleave(
    { single: () => firstSync(artifact, keys), tenTimes: () => firstSync(tenfold, keys * 10) },
    runs,
  );
  report.ratio('First sync of ten times the keys', 's', tenTimes, single, { atMost: 11 });
}

async function measureFairness(artifact: FluxArtifact): Promise<void> {
  const sample = async (): Promise<number[]> => {
    const seconds: number[] = [];
    for (let run = 0; run < runs; run++) seconds.push(await firstSync(artifact, keys));
    return seconds;
  };
  const usual = await sample();
  const sockets: Socket[] = [];
  const silent = createServer((socket) => sockets.push(socket.on('error', () => undefined)));
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${(silent.address() as AddressInfo).port}`;
  const other = { name: 'hanging', namespace: 'hanging' };
  const folder = tempFolder('bench');
  folder.write({ [pathOf(0)]: 'KEY=value' });
  await client.create(kinds.Namespace, { metadata: { name: other.namespace } });
  await client.create(kinds.Secret, { metadata: other, stringData: { token: 'any' } });
  await publishGitRepository(cluster, other, await artifacts.publish(folder.path).finally(folder.remove));
  const provider = { vault: { address, auth: { tokenSecretRef: { name: other.name } } } };
  const spec = { sourceRef: { name: other.name }, secrets: { environment: 'prod' }, provider };
  await inPool(50, 8, (index) =>
    client.create(SecretManagerConfig, { metadata: { ...other, name: `c${index}` }, spec }),
  );
  await eventually(() => {
    if (sockets.length === 0) throw new Error('no request hangs yet');
  });
  report.ratio('First sync while 50 stores of another namespace hang', 's', await sample(), usual, { atMost: 1.5 });
  silent.close();
  for (const socket of sockets) socket.destroy();
}

async function measureChanges(large: TempFolder): Promise<void> {
  const name = await newConfig(proxy.url);
  const writesOf = async (work: () => Promise<unknown>): Promise<number> => {
    proxy.requests.length = 0;
    await work();
    return proxy.writes.length;
  };
  const commit = async (): Promise<number> => sync(name, await artifacts.publish(large.path), keys * 10);
  writeTenfold(large);
  await commit();

  large.write({ 'README.md': 'No secret has changed.' });
  report.value('Nothing changed', 'writes', [await writesOf(commit)], { atMost: 0 });
  await inPool(files, 2, encrypt);
  writeTenfold(large);
  report.value('Every file encrypted anew', 'writes', [await writesOf(commit)], { atMost: 0 });

  const [writes, milliseconds, decrypted]: [number[], number[], number[]] = [[], [], []];
  const decryptions = async (): Promise<number> =>
    sumMetric((await controller.get('/metrics')).text, 'secret_manager_sops_decryption_total');
  for (let file = 0; file < Math.min(runs * 5, files); file++) {
    const value = newValue();
    plaintexts[file]?.splice(0, 1, `KEY_0=${value}\n`);
    await encrypt(file);
    large.write({ [pathOf(file)]: ciphertexts[file] ?? '' });
    const before = await decryptions();
    writes.push(await writesOf(async () => milliseconds.push((await commit()) * 1000)));
    decrypted.push((await decryptions()) - before);
    const stored = await fetch(`${vault.address}/v1/${name}/data/service${file}-KEY_0`, {
      headers: { 'x-vault-token': vault.token },
    });
    if (!(await stored.text()).includes(value)) throw new Error('Vault does not hold the new value');
  }
  const measure = `One changed key in 1 file of ${(files * 10).toLocaleString('en')}`;
  report.value(measure, 'writes', writes, { atMost: 1 });
  report.value(measure, 'files decrypted', decrypted, { atMost: 1 });
  report.value(`${measure}, from the new artifact to Ready`, 'ms', milliseconds);

  const restart = async (): Promise<void> => {
    await controller.stop();
    controller = await startController();
    await eventually(async () => {
      if (sumMetric((await controller.get('/metrics')).text, 'secret_manager_secrets_synced_total') < keys * 10)
        throw new Error('still reading');
    }, patience);
  };
  report.value('Restarted', 'writes', [await writesOf(restart)], { atMost: 0 });
  await client.delete(SecretManagerConfig, { name, namespace });
}

function chartLimitMiB(): number {
  type Values = Record<'secret-sync-controller', { resources: { limits: { memory: string } } }>;
  const values = parse(readFileSync(join(workspaceRoot, 'charts/trimtab/values.yaml'), 'utf8'), {
    merge: true,
  }) as Values;
  const { memory } = values['secret-sync-controller'].resources.limits;
  const [, amount, unit] = /^([\d.]+)(Mi|Gi)$/.exec(memory) ?? [];
  if (amount === undefined) throw new Error(`The chart's memory limit, ${memory}, is not in Mi or Gi.`);
  return Number(amount) * (unit === 'Gi' ? 1024 : 1);
}

/** A new controller finds all the configs at once, as after a restart. Each has a source of its own. */
async function peakOfBuilds(artifact: FluxArtifact, count: number): Promise<number> {
  await controller.stop();
  const { mount } = await newMount();
  const refs = Array.from({ length: count }, (_, index) => ({
    name: `${mount}-${index}`,
    namespace: `team${index % 4}`,
  }));
  const provider = { vault: { address: vault.address, mount, auth: { tokenSecretRef: { name: 'vault' } } } };
  for (const ref of refs) {
    await client.apply(kinds.Namespace, { metadata: { name: ref.namespace } });
    await addKeys(ref.namespace);
    await publishGitRepository(cluster, ref, artifact);
    const spec = { sourceRef: ref, secrets: { environment: 'prod', kustomizePath: 'app', prefix: ref.name }, provider };
    await client.create(SecretManagerConfig, { metadata: ref, spec });
  }
  controller = await startController();
  const haveEnded = (): void => {
    const pending = refs.map((ref) => configs.get(ref)).filter((each) => !each || !(isReady(each) || isFailing(each)));
    if (pending.length > 0) throw new Error(`${pending.length} configs have not been synced`);
  };
  const peak = await peakMiB(controller.pid, scratch.path, () => eventually(haveEnded, patience));
  for (const ref of refs) {
    const { status } = configs.get(ref) ?? {};
    if (status?.secretsSynced !== keysPerFile)
      throw new Error(`${ref.name} did not sync: ${status?.description ?? ''}`);
    await client.delete(SecretManagerConfig, ref);
  }
  return peak;
}

async function measureMemory(): Promise<void> {
  const [count, mebibytes] = [small ? 4 : 16, size ?? (small ? 4 : archiveLimits.keptBytes / 2 ** 20)];
  // Of 128 MiB, the larger share is just under the limit of 64 MiB on a build's output.
  for (const builtShare of [0, 15 / 32]) {
    const folder = tempFolder('bench');
    folder.write(largeKustomization(mebibytes, builtShare, ciphertexts[0] ?? ''));
    const artifact = await artifacts.publish(folder.path).finally(folder.remove);
    const peaks: number[] = [];
    for (let run = 0; run < runs; run++) peaks.push(await peakOfBuilds(artifact, count));
    const output = builtShare > 0 ? `${Math.round(mebibytes * builtShare)} MiB` : 'one Secret';
    const measure = `Peak memory, ${count} Kustomize configs of ${mebibytes} MiB that each build ${output}`;
    report.value(measure, 'MiB', peaks, { atMost: chartLimitMiB() });
  }
}

let controller = await startController();
try {
  void configs.run(ended.signal);
  await addKeys(namespace);
  await inPool(files, 2, encrypt);
  report.value('Resident memory when idle', 'MiB', [residentMiB(controller.pid)], { atMost: 160 });

  const artifact = await artifacts.publish(checkout.path);
  if (wants('first')) await measureFirstSync(artifact);
  if (wants('scale')) await measureScale(artifact);
  if (wants('change')) {
    const large = tempFolder('bench');
    await measureChanges(large).finally(large.remove);
  }
  if (wants('memory')) await measureMemory();
  if (wants('fairness')) await measureFairness(artifact);
  report.print();
} finally {
  ended.abort();
  await controller.stop();
  await Promise.all([client.close(), proxy.stop(), artifacts.stop(), vault.stop(), cluster.stop()]);
  checkout.remove();
  scratch.remove();
}
