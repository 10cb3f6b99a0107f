// Commits of SOPS files to several repositories, whose configs come and go.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { publishFolder, workspace } from '@trimtab/local-cluster';
import { execa } from 'execa';
import { Collection, namespaces, node, patiently } from './cluster.ts';
import type { Dice } from './dice.ts';
import { historyOf, storedSecrets, vaultProvider, vaultToken } from './vault.ts';
import type { Workload } from './workload.ts';

const namespace = 'soak-secrets';
const services = ['soak-a', 'soak-b', 'soak-c', 'soak-d'];
const ageKey = readFileSync(join(workspace, 'examples/demo/demo.agekey'), 'utf8');
const [recipient = ''] = /age1\w+/.exec(ageKey) ?? [];

export function configsIn(space: string): Collection {
  return new Collection('secret-management.octopilot.io/v1beta1', 'SecretManagerConfig', space);
}

/** A config that leaves nothing behind. */
export function configOf(kind: string, name: string): object {
  const secrets = { environment: 'dev', prefix: name };
  return {
    spec: { sourceRef: { kind, name }, secrets, provider: vaultProvider, prune: true, deletionPolicy: 'Delete' },
  };
}

export async function setUpTenant(space: string): Promise<void> {
  await namespaces.put(space, {});
  const secrets = new Collection('v1', 'Secret', space);
  await secrets.put('vault-token', { stringData: { token: vaultToken } });
  await secrets.put('sops-private-key', { stringData: { 'private-key': ageKey } });
}

export function secretsWorkload(dice: Dice): Workload {
  const configs = configsIn(namespace);
  // One key stays, since a source with no keys prunes nothing.
  const files = new Map(services.map((service) => [service, new Map([['KEY_0', 'value 0']])]));
  const configured = new Set<string>();
  let lastValue = 0;

  async function commit(service: string, edit: (keys: Map<string, string>, key: string) => void): Promise<void> {
    const keys = files.get(service) ?? new Map<string, string>();
    for (let count = dice.between(1, 5); count > 0; count--) edit(keys, `KEY_${dice.between(1, 40)}`);
    const repository = join(node.folder, 'soak', service);
    const folder = join(repository, service, 'deployment-configuration/profiles/dev');
    const file = join(folder, 'application.secrets.env');
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, [...keys].map(([key, value]) => `${key}=${value}\n`).join(''));
    await execa`sops encrypt --in-place --age ${recipient} ${file}`;
    await patiently(() => publishFolder(node, { namespace, name: service }, repository, node.artifacts));
  }

  const setKeys = (service: string): Promise<void> =>
    commit(service, (keys, key) => keys.set(key, `value ${++lastValue}`));

  async function configure(service: string): Promise<void> {
    await configs.put(service, configOf('GitRepository', service));
    configured.add(service);
  }

  async function unconfigure(service: string): Promise<void> {
    await configs.remove(service);
    configured.delete(service);
  }

  return {
    pauseMs: 2000,
    moves: {
      'commit new values': [40, () => setKeys(dice.pick(services))],
      'commit fewer keys': [15, () => commit(dice.pick(services), (keys, key) => keys.delete(key))],
      'apply a config': [6, () => configure(dice.pick(services))],
      'delete a config': [1, () => unconfigure(dice.pick(services))],
    },
    async setUp() {
      await setUpTenant(namespace);
      for (const service of services) await setKeys(service).then(() => configure(service));
    },
    async verify() {
      await configs.assertAllReady();
      const wanted = [...configured].flatMap((service) =>
        [...(files.get(service) ?? [])].map(([key, value]) => [`${service}-${key}`, value] as const),
      );
      assert.deepEqual(await storedSecrets('soak-'), Object.fromEntries(wanted));
      for (const [name] of wanted) {
        // Values only grow, so any other order is a repeated or a stale write.
        const history = (await historyOf(name)).flatMap((value) => (value ? [Number(value.split(' ')[1])] : []));
        assert.deepEqual({ [name]: history }, { [name]: [...new Set(history)].sort((a, b) => a - b) });
      }
      return `${wanted.length} secrets in Vault, and the order of their versions`;
    },
    async tearDown() {
      for (const service of services) await unconfigure(service);
      assert.deepEqual(await storedSecrets('soak-'), {});
    },
  };
}
