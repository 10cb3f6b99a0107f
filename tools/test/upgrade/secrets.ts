import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { applyAddOn, publishFolder, waitForDeployments, workspace } from '@trimtab/local-cluster';
import { gitRepositoryCrd, images, installCrds, nodeAddress } from '@trimtab/testbed';
import { execa } from 'execa';
import { list, namespaceNamed, node, patiently, scratch, secret, startBesideNode, untilReady } from './cluster.ts';
import { acrossUpgrade } from './upgrade.ts';

const namespace = 'team-shop';
const configs = `/apis/secret-management.octopilot.io/v1beta1/namespaces/${namespace}/secretmanagerconfigs`;
const vault = { address: `http://${nodeAddress}:8200`, token: 'only-for-this-test' };
const ageKey = readFileSync(join(workspace, 'examples/demo/demo.agekey'), 'utf8');

const config = (kind: string, name: string) => ({
  apiVersion: 'secret-management.octopilot.io/v1beta1',
  kind: 'SecretManagerConfig',
  metadata: { namespace, name },
  spec: {
    sourceRef: { kind, name },
    secrets: { environment: 'dev', prefix: name },
    provider: { vault: { address: vault.address, auth: { tokenSecretRef: { name: 'vault', key: 'token' } } } },
    prune: true,
  },
});

async function commit(dotenv: string) {
  const file = 'repo/deployment-configuration/profiles/dev/application.secrets.env';
  scratch.write({ [file]: dotenv });
  await execa({ cwd: scratch.path })`sops encrypt --in-place --age ${/age1\w+/.exec(ageKey)![0]} ${file}`;
  await publishFolder(node, { namespace, name: 'app' }, join(scratch.path, 'repo'), node.artifacts);
}

/** Vault counts a version for each write, whether or not the value differs. */
async function inVault() {
  const read = async (path: string) =>
    JSON.parse(
      await node.exec(['curl', '-s', '-H', `x-vault-token: ${vault.token}`, `${vault.address}/v1/secret/${path}`]),
    ).data;
  const entry = async (name: string) => {
    const { data, metadata } = await read(`data/${name}`);
    return [name, { value: data?.value, version: metadata.version, written: metadata.created_time }];
  };
  return Object.fromEntries(await Promise.all((await read('metadata?list=true')).keys.map(entry)));
}

/** The project's keys, BIND's keys, Redis' password and the webhook's token are among them. */
async function inKubernetes() {
  const secrets = await list('/api/v1/secrets?fieldSelector=type=Opaque');
  // A Job's Secret goes with the Job.
  const lasting = secrets.filter(({ metadata }) => metadata.ownerReferences?.[0].kind !== 'SupabaseBackup');
  return Object.fromEntries(
    lasting.map(({ metadata: { namespace, name, uid }, data }) => [`${namespace}/${name}`, { uid, data }]),
  );
}

const upgraded = acrossUpgrade({
  images: [images.busyboxImage],
  async fill() {
    const dev = ['-dev', '-dev-no-store-token', `-dev-listen-address=${nodeAddress}:8200`];
    await Promise.all([
      startBesideNode(['vault', 'server', ...dev], 'Development mode', { VAULT_DEV_ROOT_TOKEN_ID: vault.token }),
      applyAddOn(node, 'flux-system').then(() => waitForDeployments(node, 'flux-system')),
      installCrds(node, [gitRepositoryCrd]),
    ]);
    await node.apply(
      namespaceNamed(namespace),
      secret(namespace, 'vault', { token: vault.token }),
      secret(namespace, 'sops-private-key', { 'private-key': ageKey }),
    );
    await commit('KEPT=one\nCHANGED=two\nREMOVED=three\n');
    await node.apply(config('GitRepository', 'app'), config('SupabaseInstance', 'shop'));
    await Promise.all(['app', 'shop'].map((name) => untilReady(`${configs}/${name}`)));
  },
  observe: async () => ({ vault: await inVault(), kubernetes: await inKubernetes() }),
});

test('no secret in Vault is rewritten', () => {
  const { before, after } = upgraded();
  expect(Object.keys(before.vault)).toEqual(expect.arrayContaining(['app-KEPT', 'shop-service-role-key']));
  expect(after.vault).toMatchObject(before.vault);
});

test('no Secret is replaced, and none loses or changes a value', () => {
  const { before, after } = upgraded();
  expect(Object.keys(before.kubernetes)).toEqual(
    expect.arrayContaining(['supa-shop/shop-secrets', 'dns-system/primary-rndc-key', 'trimtab-system/trimtab-redis']),
  );
  expect(after.kubernetes).toMatchObject(before.kubernetes);
});

test.concurrent('the next commit updates and prunes what the release wrote to Vault', async () => {
  const { after } = upgraded();
  await commit('KEPT=one\nCHANGED=four\n');
  await patiently(async () =>
    expect(await inVault()).toMatchObject({
      'app-KEPT': after.vault['app-KEPT'],
      'app-CHANGED': { value: 'four', version: 2 },
      'app-REMOVED': { value: undefined },
    }),
  );
});
