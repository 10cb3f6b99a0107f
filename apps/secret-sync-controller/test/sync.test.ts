import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import { conditionViolations } from '@trimtab/reconcile-kit/testing';
import { eventually } from '@trimtab/testbed';
import { group, SecretManagerConfig } from '../src/api/config.ts';
import { ageKey, encrypt, profile } from './fixtures/sops.ts';
import { containing, startWorld } from './fixtures/world.ts';

let world, app;

beforeAll(async () => {
  world = await startWorld();
  app = await world.startApp();
});

afterAll(() => world?.stop());

const shop = profile('shop');
const sealed = (text) => encrypt('a.env', text, world.key);
const expectStored = (team, values) => eventually(async () => expect(await team.stored()).toEqual(values));
const expectEvent = (team, pattern) =>
  eventually(async () => expect(await team.events()).toContainEqual(expect.stringMatching(pattern)));

describe('a commit', () => {
  it.concurrent('reaches Vault, and status tells of it', async () => {
    const team = await world.team();
    const files = {
      [shop]: await sealed('DB_PASSWORD=p#q $x\n'),
      [profile('shop', 'application.secrets.yaml')]: await encrypt(
        'a.yaml',
        'tls:\n  key: |\n    one\n    two\n',
        world.key,
      ),
      [profile('shop', 'application.properties')]: 'port=80\n',
    };
    await team.sync(files, {
      reason: 'ReconciliationSucceeded',
      description: '3 secrets in sync',
      secretsSynced: 3,
      sync: {
        secrets: { 'shop-DB_PASSWORD': { exists: true, updateCount: 1 } },
        properties: { 'shop-properties': { exists: true } },
      },
      decryptionStatus: 'Success',
      sopsKeyAvailable: true,
      sopsKeySecretName: 'sops-private-key',
    });
    expect(await team.stored()).toEqual({
      'shop-DB_PASSWORD': 'p#q $x',
      'shop-tls_key': 'one\ntwo\n',
      'shop-properties': '{"port":"80"}',
    });
    const config = await team.config();
    expect([config.metadata.finalizers, conditionViolations(config)]).toEqual([undefined, []]);
  });

  it.concurrent('of one key costs one read and one write, and re-encrypting costs no request', async () => {
    const team = await world.team();
    await team.configure({ reconcileInterval: '1H' });
    await team.sync({ [shop]: await sealed('A=1\nB=2\nC=3\n') });
    team.proxy.requests.length = 0;
    await team.sync({ [shop]: await sealed('A=1\nB=2\nC=3\n') });
    await team.sync(
      { [shop]: await sealed('A=1\nB=new\nC=3\n') },
      { sync: { secrets: { 'shop-B': { updateCount: 2 } } } },
    );
    expect(team.proxy.requests.map(({ method, path }) => `${method} ${path.split('/').at(-1)}`)).toEqual([
      'GET shop-B',
      'POST shop-B',
    ]);
  });

  it.concurrent('with a bad file leaves its secrets alone, prunes nothing, and syncs the other files', async () => {
    const team = await world.team();
    await team.configure({ prune: true });
    await team.sync({ [shop]: 'A=1\nB=2', [profile('mail')]: 'C=3\nD=4' });
    const failures = [{ file: shop, line: 2, message: containing('no "="') }];
    await team.sync(
      { [shop]: 'A=new\noops', [profile('mail')]: 'C=new' },
      { phase: 'PartialFailure', reason: 'ReconciliationFailed', failures },
    );
    expect(await team.stored()).toEqual({ 'shop-A': '1', 'shop-B': '2', 'mail-C': 'new', 'mail-D': '4' });
  });

  it.concurrent('that comments a key out disables it, and the next brings it back', async () => {
    const team = await world.team();
    await team.sync({ [shop]: await sealed('A=1\nB=2\n') });
    await team.sync(
      { [shop]: await sealed('A=1\n#B=2\n') },
      { secretsSynced: 1, sync: { secrets: { 'shop-B': { exists: false } } } },
    );
    expect(await team.stored()).toEqual({ 'shop-A': '1' });
    await team.sync({ [shop]: await sealed('A=1\nB=3\n') });
    expect(await team.stored()).toEqual({ 'shop-A': '1', 'shop-B': '3' });
  });

  it.concurrent('is built with Kustomize', async () => {
    const team = await world.team();
    await team.configure({ secrets: { kustomizePath: 'app' } });
    await team.sync(
      { 'app/kustomization.yaml': 'secretGenerator: [{name: a, envs: [a.env]}]', 'app/a.env': await sealed('A=1\n') },
      { decryptionStatus: 'Success' },
    );
    expect(await team.stored()).toEqual({ 'default-A': '1' });
  });
});

describe('the SOPS key', () => {
  it.concurrent("is the namespace's own, and is watched", async () => {
    const [team] = await Promise.all([world.team({ key: null }), world.team()]);
    await team.sync(
      { [shop]: await sealed('A=1\n') },
      {
        phase: 'Failed',
        decryptionStatus: 'PermanentFailure',
        sopsKeyAvailable: false,
        description: containing(`no Secret ${team.namespace}/sops-private-key`),
      },
    );
    await team.configure({ reconcileInterval: '1d' });
    await team.secret('gpg-key', { key: ageKey().text });
    await team.expectStatus({ sopsKeySecretName: 'gpg-key', lastDecryptionError: containing(world.key.recipient) });
    await team.secret('gpg-key', { key: world.key.text });
    await team.expectStatus({ phase: 'Ready', decryptionStatus: 'Success' });
  });
});

describe('ownership', () => {
  it.concurrent(
    "names the keys that are another config's or unmarked, and takes an unmarked one over on request",
    async () => {
      const team = await world.team();
      await team.put('shop-THEIRS', 'theirs');
      await team.commit({ [shop]: 'SHARED=1' }, { name: 'other' });
      await team.configure({ sourceRef: { name: 'other' } }, 'other');
      await team.expectStatus({ phase: 'Ready' }, 'other');
      const failures = [
        { name: 'shop-SHARED', message: `belongs to the config default/${team.namespace}/other` },
        { name: 'shop-THEIRS' },
      ];
      await team.sync(
        { [shop]: 'SHARED=2\nTHEIRS=ours\nFINE=3' },
        { phase: 'PartialFailure', failures, secretsSynced: 1 },
      );
      await team.configure({ overwriteUnmanaged: true });
      await team.expectStatus({ failureCount: 1 });
      expect(await team.stored()).toEqual({ 'shop-SHARED': '1', 'shop-THEIRS': 'ours', 'shop-FINE': '3' });
    },
  );

  it.concurrent('outlives the config, so that one made anew keeps its secrets', async () => {
    const team = await world.team();
    await team.sync({ [shop]: 'A=1' });
    await team.remove();
    await team.sync({ [shop]: 'A=2' });
    expect(await team.stored()).toEqual({ 'shop-A': '2' });
  });

  it.concurrent('is put back by the check for drift, when a rival has taken the mark away', async () => {
    const team = await world.team();
    await team.sync({ [shop]: 'A=1' });
    await world.vaultCall('POST', `${team.namespace}/metadata/shop-A`, { custom_metadata: { other: 'tag' } });
    await team.reconcileNow();
    await team.sync({ [shop]: 'A=2' });
    expect(await team.stored()).toEqual({ 'shop-A': '2' });
  });

  it.concurrent('properties in another key order are the same value', async () => {
    const team = await world.team();
    await team.put('shop-properties', '{"b": "2", "a": "1"}');
    await team.sync({ [profile('shop', 'application.properties')]: 'a=1\nb=2' });
    expect(team.proxy.writes).toEqual([containing('/metadata/shop-properties')]);
  });
});

describe('drift', () => {
  it.concurrent('is repaired and reported, be it a changed or a deleted secret, also beside a bad file', async () => {
    const team = await world.team();
    await team.configure({ reconcileInterval: '1s' });
    await team.sync({ [shop]: 'A=1\nB=2', [profile('bad')]: 'oops' }, { phase: 'PartialFailure' });
    await team.put('shop-A', 'tampered');
    await expectEvent(team, /^Warning DriftRepaired .*shop-A/);
    await world.vaultCall('DELETE', `${team.namespace}/data/shop-B`);
    await expectStored(team, { 'shop-A': '1', 'shop-B': '2' });
    await team.remove();
  });

  it.concurrent('is reported and left with triggerUpdate false, while missing secrets are still made', async () => {
    const team = await world.team();
    await team.configure({ triggerUpdate: false });
    await team.sync({ [shop]: 'A=1' });
    await team.sync({ [shop]: 'A=2\nB=3' }, { phase: 'PartialFailure', drifted: ['shop-A'] });
    await expectEvent(team, /^Warning DriftDetected .*shop-A/);
    await team.configure({ triggerUpdate: false, diffDiscovery: false });
    expect(await team.expectStatus({ phase: 'Ready' })).not.toHaveProperty('drifted');
    expect(await team.stored()).toEqual({ 'shop-A': '1', 'shop-B': '3' });
  });

  it.concurrent('is looked for at once on either annotation, and not while suspended', async () => {
    const team = await world.team();
    await team.configure({ reconcileInterval: '1d' });
    await team.sync({ [shop]: 'A=1' });
    await team.put('shop-A', 'tampered');
    await team.reconcileNow();
    expect(await team.stored()).toEqual({ 'shop-A': '1' });

    await team.put('shop-A', 'tampered');
    await world.client.patch(SecretManagerConfig, team.ref(), {
      metadata: { annotations: { [`${group}/reconcile`]: '1' } },
    });
    await eventually(async () =>
      expect(Object.keys((await team.config()).metadata.annotations)).not.toContain(`${group}/reconcile`),
    );
    expect(await team.stored()).toEqual({ 'shop-A': '1' });

    await team.configure({ suspend: true });
    await team.expectStatus({ phase: 'Suspended' });
    await team.commit({ [shop]: 'A=2' });
    await team.configure({ suspend: true, prune: true });
    await team.expectStatus({ phase: 'Suspended' });
    expect(await team.stored()).toEqual({ 'shop-A': '1' });
    await team.configure();
    await expectStored(team, { 'shop-A': '2' });
  });
});

describe('removal', () => {
  it.concurrent('of a key deletes nothing until pruning is asked for', async () => {
    const team = await world.team();
    await team.put('unmarked', 'theirs');
    await team.sync({ [shop]: 'A=1\nB=2' });
    await team.sync({ [shop]: 'A=1' });
    expect(await team.stored()).toHaveProperty('shop-B');
    await team.configure({ prune: true });
    await expectEvent(team, /^Normal Pruned deleted shop-B$/);
    expect(await team.stored()).toEqual({ 'shop-A': '1', unmarked: 'theirs' });
  });

  it.concurrent('of more than pruneLimit waits for a confirmation of that very commit', async () => {
    const team = await world.team();
    await team.configure({ prune: true, pruneLimit: 1 });
    await team.sync({ [shop]: 'A=1\nB=2\nC=3\nD=4\nE=5\nF=6' });
    await team.sync({ [shop]: 'A=1\nB=2\nC=3\nD=4\nE=5' });
    const held = { phase: 'PartialFailure', description: containing('pruning 2 is more than spec.pruneLimit') };
    const { sourceRevision } = await team.sync({ [shop]: 'A=1\nB=2\nC=3' }, held);
    expect(Object.keys(await team.stored())).toHaveLength(5);
    const annotations = { [`${group}/confirm-prune`]: sourceRevision };
    await world.client.patch(SecretManagerConfig, team.ref(), { metadata: { annotations } });
    await team.expectStatus({ phase: 'Ready' });
    await team.sync({ [shop]: 'A=1' }, held);
    expect(Object.keys(await team.stored())).toHaveLength(3);
    await team.remove();
  });

  it.concurrent('never follows an empty, failing, damaged or missing source, or a refused key', async () => {
    const team = await world.team();
    await team.configure({ prune: true });
    await team.sync({ [shop]: 'A=1\nB_C=2' });
    await team.sync(
      { 'README.md': 'moved' },
      { phase: 'Failed', secretsSynced: 0, description: containing('no files found') },
    );
    await team.sync({ [shop]: '' }, { secretsSynced: 0 });
    await team.sync(
      { [shop]: 'A=1' },
      { warnings: [{ message: containing('is failing (GitOperationFailed)') }] },
      { ready: 'False' },
    );
    await team.sync({ [shop]: 'A=1\nB_C=2\nB.C=3' }, { phase: 'PartialFailure' });
    await team.commit({ [shop]: 'A=1\n' }, { artifact: { digest: 'sha256:00' } });
    await team.expectStatus({ phase: 'Retrying', description: containing('does not match its digest') });
    await team.commit(Buffer.from('not an archive'));
    await team.expectStatus({ phase: 'Failed', reason: 'InvalidArchive' });
    await team.configure({ prune: true, sourceRef: { name: 'missing' } });
    await team.expectStatus({ phase: 'Pending' });
    expect(await team.stored()).toEqual({ 'shop-A': '1', 'shop-B_C': '2' });
  });

  it.concurrent(
    "does not follow one service's emptied or misnamed file, and catches up with a key that came meanwhile",
    async () => {
      const team = await world.team();
      const both = { [shop]: 'A=1', [profile('mail')]: 'B=2' };
      await team.configure({ prune: true });
      await team.sync(both);
      await team.sync(
        { [shop]: 'A=1\nBRIEF=3', [profile('mail')]: '' },
        { warnings: [{ message: containing('is empty') }] },
      );
      await team.sync({ [shop]: 'A=1', [profile('mail', 'application.secrets.yml')]: 'B: 2' });
      expect(await team.stored()).toEqual({ 'shop-A': '1', 'shop-BRIEF': '3', 'mail-B': '2' });
      await team.sync(both);
      expect(await team.stored()).toEqual({ 'shop-A': '1', 'mail-B': '2' });
    },
  );

  it.concurrent('of the config goes on after a failed login', async () => {
    const team = await world.team();
    const auth = { kubernetes: { role: 'any', serviceAccountRef: { name: 'sync' } } };
    let login = { status: 503, body: '{"errors":["Vault is sealed"]}' };
    team.proxy.intercept = ({ path }) => (path.endsWith('/login') ? login : undefined);
    await world.client.create(kinds.ServiceAccount, { metadata: team.ref('sync') });
    await team.configure({ deletionPolicy: 'Delete', provider: { vault: { ...team.vault, auth } } });
    await team.expectStatus({ phase: 'Pending' });
    const removed = team.remove();
    await team.expectStatus({ description: containing('cannot log in') });
    login = { status: 200, body: JSON.stringify({ auth: { client_token: world.vault.token, lease_duration: 0 } }) };
    await removed;
    expect(await team.config()).toBeUndefined();
  });

  it.concurrent('does not follow from naming the same store another way, or from moving to another', async () => {
    const [team, other] = await Promise.all([world.team(), world.team()]);
    await team.configure({ prune: true });
    await team.sync({ [shop]: 'A=1' });
    for (const change of [
      { address: `${world.vault.address}/`, mount: `/${team.namespace}/` },
      { mount: other.namespace },
    ]) {
      await team.configure({ prune: true, provider: { vault: { ...team.vault, ...change } } });
      await team.expectStatus({ phase: 'Ready' });
    }
    expect([await team.stored(), await other.stored()]).toEqual([{ 'shop-A': '1' }, { 'shop-A': '1' }]);
  });

  it.concurrent(
    'of the config deletes its secrets if asked to, with the source gone, and waits out an outage',
    async () => {
      const team = await world.team();
      await team.put('unmarked', 'theirs');
      await team.sync({ [shop]: 'A=1' });
      await team.configure({ deletionPolicy: 'Delete', sourceRef: { name: 'missing' } });
      await team.expectStatus({ phase: 'Pending' });
      team.proxy.intercept = () => ({ status: 503, body: '{"errors":["Vault is sealed"]}' });
      const removed = team.remove();
      await team.expectStatus({ description: expect.stringMatching(/sealed.*deletionPolicy to Retain/) });
      team.proxy.intercept = undefined;
      await removed;
      expect(await team.stored()).toEqual({ unmarked: 'theirs' });
    },
  );
});

describe('status', () => {
  it.concurrent('is not Ready while one write fails, and resumes with that key alone', async () => {
    const team = await world.team();
    team.proxy.intercept = ({ isWrite, path }) =>
      isWrite && path.endsWith('shop-B') ? { status: 403, body: '{"errors":["permission denied"]}' } : undefined;
    await team.sync(
      { [shop]: 'A=1\nB=2' },
      { phase: 'PartialFailure', failures: [{ name: 'shop-B', message: containing('permission denied') }] },
    );
    team.proxy.intercept = undefined;
    await team.expectStatus({ phase: 'Ready' });
    expect(team.proxy.requests.filter(({ path }) => path.endsWith('data/shop-A'))).toHaveLength(4);
  });

  it.concurrent('a key that always gives a server error keeps no sibling from being synced or repaired', async () => {
    const team = await world.team();
    team.proxy.intercept = ({ path }) =>
      path.endsWith('-K0') ? { status: 500, body: '{"errors":["broken"]}' } : undefined;
    await team.configure({ reconcileInterval: '1s' });
    const text = Array.from({ length: 40 }, (_, index) => `K${index}=1`).join('\n');
    await team.sync({ [shop]: text }, { phase: 'Retrying', secretsSynced: 39, failures: [{ name: 'shop-K0' }] });
    await team.put('shop-K39', 'tampered');
    await expectEvent(team, /^Warning DriftRepaired .*shop-K39/);
    await team.remove();
  });

  it.concurrent('stays Ready when a token is revoked in the words of OpenBao', async () => {
    const team = await world.team();
    const auth = { kubernetes: { role: 'any', serviceAccountRef: { name: 'sync' } } };
    const session = JSON.stringify({ auth: { client_token: world.vault.token, lease_duration: 0 } });
    let isRevoked = false;
    team.proxy.intercept = ({ path }) => {
      if (!path.endsWith('/login'))
        return isRevoked ? { status: 403, body: '{"errors":["permission denied"]}' } : undefined;
      isRevoked = false;
      return { status: 200, body: session };
    };
    await world.client.create(kinds.ServiceAccount, { metadata: team.ref('sync') });
    await team.configure({ provider: { vault: { ...team.vault, auth } } });
    await team.sync({ [shop]: 'A=1' });
    isRevoked = true;
    await team.sync({ [shop]: 'A=2' });
    expect(team.proxy.requests.filter(({ path }) => path.endsWith('/login'))).toHaveLength(2);
    await team.remove();
  });

  it.concurrent('names a bad token, a missing Secret and a wrong mount', async () => {
    const team = await world.team();
    await team.configure({
      provider: { vault: { ...team.vault, mount: 'nowhere', auth: { tokenSecretRef: { name: 'later' } } } },
    });
    await team.commit({ [shop]: 'A=1' });
    await team.expectStatus({ phase: 'Pending', reason: 'SecretNotFound' });
    await team.secret('later', { other: 'x' });
    await team.expectStatus({ phase: 'Failed', description: containing('has no key token') });
    await team.secret('later', { token: 'wrong' });
    await team.expectStatus({ description: containing('403') });
    await team.secret('later', { token: world.vault.token });
    await team.expectStatus({ phase: 'Retrying', description: containing('no handler for route') });
    await team.remove();
  });

  it.concurrent('says which fields have no effect, and which are wrong', async () => {
    const team = await world.team();
    await team.commit({ [shop]: 'A=1' });
    await team.configure({
      gitRepositoryPullInterval: '5m',
      logging: { sops: 'DEBUG' },
      otel: { type: 'datadog', apiKey: 'x' },
      hotReload: { enabled: true },
    });
    await team.expectStatus({ phase: 'Ready' });
    expect(findCondition(await team.config(), 'FieldsIgnored').message).toMatch(
      /gitRepositoryPullInterval.*otel.*logging.*hotReload/,
    );
    await team.configure();
    await team.expectStatus({ phase: 'Ready' });
    expect(findCondition(await team.config(), 'FieldsIgnored')).toBeUndefined();
    await team.configure({ secrets: { basePath: '../elsewhere' } });
    await team.expectStatus({ phase: 'Failed', description: containing('spec.secrets.basePath') });
    await team.configure({ reconcileInterval: '0s' });
    await team.expectStatus({ phase: 'Failed', description: containing('MIN_RECONCILE_INTERVAL_SECS') });
    await expect(team.configure({ reconcileInterval: '1h30m' })).rejects.toThrow('reconcileInterval');
    await expect(team.configure({ provider: { vault: team.vault, aws: { region: 'local' } } })).rejects.toThrow(
      'exactly one',
    );
  });
});

describe('the controller', () => {
  it('tells of each step in metrics and debug logs', async () => {
    const wrongKeys = () => app.metric('secret_manager_sops_decryption_errors_total', { reason: 'wrong_key' });
    const wrongKeysBefore = await wrongKeys();
    const kustomized = async (text) => ({
      'app/kustomization.yaml': 'secretGenerator: [{name: a, envs: [a.env]}]',
      'app/a.env': await sealed(text),
    });
    const team = await world.team();
    world.artifacts.withdraw(await team.commit({ [shop]: 'A=collected' }));
    await team.configure({ prune: true, secrets: { kustomizePath: 'app' } });
    await team.expectStatus({ phase: 'Retrying' });
    await team.sync(await kustomized('A=1\nB=2\n'));
    await team.sync(await kustomized('A=1\n'));
    await team.put('default-A', 'tampered');
    await team.reconcileNow();
    await team.secret('vault-token', { token: 'wrong' });
    await team.reconcileNow({ description: containing('403') });
    await team.remove();
    const stranger = await world.team({ key: ageKey() });
    await stranger.sync({ [shop]: await sealed('A=1\n') }, { phase: 'Failed' });

    const counters =
      'secrets_managed secrets_updated_total secrets_pruned_total secrets_diff_detected_total artifact_downloads_total artifact_download_errors_total artifact_extractions_total sops_decrypt_success_total kustomize_build_total files_processed_total provider_operations_total provider_operation_errors_total status_updates_total';
    const counts = await Promise.all(
      counters.split(' ').map(async (name) => [name, await app.metric(`secret_manager_${name}`)]),
    );
    expect(counts.filter(([, count]) => !(count > 0))).toEqual([]);
    expect(await wrongKeys()).toBe(wrongKeysBefore + 1);
    expect(app.logs).toContainEqual(
      expect.objectContaining({
        msg: 'starting a pass',
        environment: 'prod',
        provider: 'vault',
        kustomizePath: 'app',
        source: { kind: 'GitRepository', name: 'repo' },
      }),
    );
    expect([...new Set(app.logs.map(({ msg }) => msg))]).toEqual(
      expect.arrayContaining(['downloading the artifact', 'read a file', 'planned', 'synced a key']),
    );
  });

  it('writes nothing to Kubernetes or to Vault after a restart, whatever state each config is in', async () => {
    const team = await world.team();
    await team.configure({ prune: true });
    await team.sync({ [shop]: await sealed('A=1\n#B=2\nC="quoted"\n') });
    await app.idle();
    await app.stop();
    team.proxy.requests.length = 0;
    app = await world.startApp();
    await eventually(() => expect(team.proxy.requests).not.toEqual([]));
    await app.idle();
    expect([app.proxy.writes, team.proxy.writes]).toEqual([[], []]);
  });
});
