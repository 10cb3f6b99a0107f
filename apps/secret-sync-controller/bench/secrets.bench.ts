// The built controller on a real API server and real Vault. docs/benchmarks.md gives the method.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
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
  type FluxArtifact,
  type RunningBundle,
} from '@trimtab/testbed';
import { benchOptions, inPool, interleave, Report, secondsOf } from '@trimtab/testbed/bench';
import { execa } from 'execa';
import { pino } from 'pino';
import { SecretManagerConfig } from '../src/api/config.ts';
import { runBareLoop, runScript, type Mount } from './baselines.ts';

const { small, runs, wants } = benchOptions(['first', 'change', 'scale', 'fairness']);
const files = small ? 5 : 100;
const keysPerFile = 20;
const keys = files * keysPerFile;
const scriptFiles = small ? 1 : 2;
const namespace = 'default';

const [cluster, vault, artifacts] = await Promise.all([
  startControlPlane({ crds: [toCrd(SecretManagerConfig), gitRepositoryCrd] }),
  startVault(),
  startArtifactServer(),
]);
const client = KubeClient.connect({ name: 'bench', kubeconfig: cluster.kubeconfig });
const configs = new Informer(client, SecretManagerConfig, pino({ level: 'silent' }));
const [checkout, proxy, ended] = [tempFolder('bench'), await FaultProxy.start(vault.address), new AbortController()];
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
  return startBuiltApp('secret-sync-controller', { KUBECONFIG: cluster.kubeconfig, POD_NAMESPACE: namespace });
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
  for (let file = 0; file < files * 10; file++) large.write({ [pathOf(file)]: ciphertexts[file % files] ?? '' });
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

async function measureChanges(artifact: FluxArtifact): Promise<void> {
  const name = await newConfig(proxy.url);
  await sync(name, artifact, keys);
  const writesOf = async (work: () => Promise<unknown>): Promise<number> => {
    proxy.requests.length = 0;
    await work();
    return proxy.writes.length;
  };
  const commit = async (): Promise<number> => sync(name, await artifacts.publish(checkout.path), keys);

  const [writes, milliseconds, decrypted]: [number[], number[], number[]] = [[], [], []];
  const decryptions = async (): Promise<number> =>
    sumMetric((await controller.get('/metrics')).text, 'secret_manager_sops_decryption_total');
  for (let file = 0; file < Math.min(runs * 5, files); file++) {
    const value = newValue();
    plaintexts[file]?.splice(0, 1, `KEY_0=${value}\n`);
    await encrypt(file);
    const before = await decryptions();
    writes.push(await writesOf(async () => milliseconds.push((await commit()) * 1000)));
    decrypted.push((await decryptions()) - before);
    const stored = await fetch(`${vault.address}/v1/${name}/data/service${file}-KEY_0`, {
      headers: { 'x-vault-token': vault.token },
    });
    if (!(await stored.text()).includes(value)) throw new Error('Vault does not hold the new value');
  }
  report.value('One changed key', 'writes', writes, { atMost: 1 });
  report.value('One changed key', 'files decrypted', decrypted, { atMost: 1 });
  report.value('One changed key, from the new artifact to Ready', 'ms', milliseconds);

  checkout.write({ 'README.md': 'No secret has changed.' });
  report.value('Nothing changed', 'writes', [await writesOf(commit)], { atMost: 0 });
  await inPool(files, 2, encrypt);
  report.value('Every file encrypted anew', 'writes', [await writesOf(commit)], { atMost: 0 });
  const restart = async (): Promise<void> => {
    await controller.stop();
    controller = await startController();
    await eventually(async () => {
      if (sumMetric((await controller.get('/metrics')).text, 'secret_manager_secrets_synced_total') < keys)
        throw new Error('still reading');
    });
  };
  report.value('Restarted', 'writes', [await writesOf(restart)], { atMost: 0 });
}

let controller = await startController();
try {
  void configs.run(ended.signal);
  await client.create(kinds.Secret, { metadata: { name: 'vault', namespace }, stringData: { token: vault.token } });
  await client.create(kinds.Secret, {
    metadata: { name: 'sops-private-key', namespace },
    stringData: { 'private-key': ageKey },
  });
  await inPool(files, 2, encrypt);
  const residentKiB = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${controller.pid}/status`, 'utf8'))?.[1];
  report.value('Resident memory when idle', 'MiB', [Number(residentKiB) / 1024], { atMost: 160 });

  const artifact = await artifacts.publish(checkout.path);
  if (wants('first')) await measureFirstSync(artifact);
  if (wants('scale')) await measureScale(artifact);
  if (wants('change')) await measureChanges(artifact);
  if (wants('fairness')) await measureFairness(artifact);
  report.print();
} finally {
  ended.abort();
  await controller.stop();
  await Promise.all([client.close(), proxy.stop(), artifacts.stop(), vault.stop(), cluster.stop()]);
  checkout.remove();
}
