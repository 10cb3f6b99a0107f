import { randomBytes } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { archiveLimits, fluxKinds } from '@trimtab/flux-sources';
import { kinds } from '@trimtab/reconcile-kit';
import { eventually, fluxCrds, installCrds } from '@trimtab/testbed';
import { Alert } from '../src/attachments/wanted.ts';
import { SecretManagerConfig } from '../src/api/config.ts';
import { fetchCommit } from '../src/sources/git.ts';
import { Application } from '../src/sources/kinds.ts';
import { smallLimits } from '../src/sources/sizes.ts';
import { argoSecretType } from '../src/sources/argo-secrets.ts';
import { profile } from './fixtures/sops.ts';
import { containing, openCrd, sourceSpecs, startWorld } from './fixtures/world.ts';
import { password, startGit } from './stand-ins/git.ts';
import { listen } from './stand-ins/server.ts';

const shop = profile('shop');
const notifications = [];
let world, app, settings, git, argo, crds;

beforeAll(async () => {
  crds = await fluxCrds();
  world = await startWorld([
    crds.GitRepository,
    crds.OCIRepository,
    crds.Alert,
    openCrd(Application, { status: false }),
  ]);
  git = world.own(await startGit());
  const flux = world.own(
    await listen(
      (request, response) => void text(request).then((body) => (notifications.push(JSON.parse(body)), response.end())),
    ),
  );
  argo = await world.team({ namespace: 'argocd' });
  await world.client.apply(kinds.ConfigMap, {
    metadata: argo.ref('argocd-tls-certs-cm'),
    data: { '127.0.0.1': git.certificate },
  });
  await world.client.apply(kinds.ConfigMap, {
    metadata: argo.ref('argocd-ssh-known-hosts-cm'),
    data: { ssh_known_hosts: git.knownHosts },
  });
  settings = { TRUSTED_NAMESPACES: 'trusted-git, trusted-flux, trusted-logins', FLUX_EVENTS_URL: flux.url };
  app = await world.startApp(settings);
});

afterAll(() => world?.stop());

async function restart(env) {
  await app.stop();
  app = await world.startApp(env);
}

const application = (team, name, spec, sync) =>
  world.client.apply(Application, { metadata: team.ref(name), spec, status: { sync } });

describe('a Flux source', () => {
  it('that is missing, or whose CRD is, is Pending with a warning and no error, and wakes the config', async () => {
    const errors = async () => [
      await app.metric('secret_manager_reconciliation_errors_total'),
      await app.metric('controller_runtime_reconcile_errors_total'),
    ];
    // Other tests leave configs that fail again and again.
    for (const config of await world.client.list(SecretManagerConfig))
      await world.client.patch(SecretManagerConfig, config.metadata, { spec: { suspend: true } });
    await app.idle();
    const errorsBefore = await errors();
    const team = await world.team();
    await team.configure({ sourceRef: { kind: 'Bucket', name: 'repo' } });
    await team.configure({ sourceRef: { kind: 'OCIRepository', name: 'repo' }, secrets: { prefix: 'oci' } }, 'oci');
    await team.expectStatus({ phase: 'Pending', description: containing('the CRD buckets.source.toolkit.fluxcd.io') });
    await team.expectStatus(
      { phase: 'Pending', description: `the OCIRepository ${team.namespace}/repo does not exist` },
      'oci',
    );
    await world.client.apply(fluxKinds.OCIRepository, { metadata: team.ref('repo'), spec: sourceSpecs.OCIRepository });
    await team.expectStatus({ phase: 'Pending', description: containing('no artifact yet') }, 'oci');

    await installCrds(world.cluster, [crds.Bucket]);
    await team.commit({ [shop]: 'A=bucket' }, { kind: 'Bucket' });
    await team.commit({ [shop]: 'A=oci' }, { kind: 'OCIRepository' });
    await eventually(async () => expect(await team.stored()).toEqual({ 'shop-A': 'bucket', 'oci-A': 'oci' }));
    expect(app.logs).toContainEqual(expect.objectContaining({ level: 40, reason: 'SourceNotFound' }));
    expect(await errors()).toEqual(errorsBefore);

    // This is the only test that has the Bucket's CRD.
    await team.remove();
    world.artifacts.withdraw(await team.commit({ [shop]: 'A=lost' }, { kind: 'Bucket' }));
    await team.configure({ sourceRef: { kind: 'Bucket', name: 'repo' }, suspendGitPulls: true });
    await team.expectStatus({ reason: 'ArtifactLost', description: containing('a Bucket has no revision to pin') });
    expect((await world.client.get(fluxKinds.Bucket, team.ref('repo'))).spec.suspend).toBe(true);
  });

  it('is downloaded once for all the configs that use it, in any namespace', async () => {
    const teams = await Promise.all([world.team(), world.team(), world.team()]);
    const [{ namespace, commit }] = teams;
    await Promise.all(teams.map((team) => team.configure({ sourceRef: { name: 'repo', namespace } })));
    const before = world.artifacts.downloads();
    const { revision } = await commit({ [shop]: 'A=1' });
    await Promise.all(teams.map((team) => team.expectStatus({ phase: 'Ready', sourceRevision: revision })));
    expect(world.artifacts.downloads() - before).toBe(1);
  });

  it('whose artifact has been collected is retried, and the next one is synced', async () => {
    const team = await world.team();
    world.artifacts.withdraw(await team.commit({ [shop]: 'A=collected' }));
    await team.configure();
    await team.expectStatus({ phase: 'Retrying', description: containing('404') });
    await team.sync({ [shop]: 'A=next' });
  });
});

describe('an Argo CD Application', () => {
  it.concurrent('is fetched at the commit that Argo CD resolved, with every file as it was committed', async () => {
    const team = await world.team();
    const source = { repoURL: `${git.httpsUrl}/public-a.git` };
    const first = await git.commit('public-a', {
      [shop]: 'A=$Format:%H$',
      '.gitattributes': '*.env export-subst export-ignore',
    });
    const second = await git.commit('public-a', { [shop]: 'A=2' });
    await application(team, 'app', { source }, { revision: 'main' });
    await team.configure({ sourceRef: { kind: 'Application', name: 'app' } });
    await team.expectStatus({ phase: 'Pending', description: containing('has not resolved') });

    await application(team, 'app', { source }, { revision: first });
    await team.expectStatus({ phase: 'Ready', sourceRevision: first });
    expect(await team.stored()).toEqual({ 'shop-A': '$Format:%H$' });
    await application(
      team,
      'app',
      { sources: [{ repoURL: 'charts.invalid', chart: 'x' }, source] },
      { revisions: ['1.0.0', second] },
    );
    await team.expectStatus({ phase: 'Ready', sourceRevision: second });
    expect(await team.stored()).toEqual({ 'shop-A': '2' });

    const linked = await git.commit(
      'public-a',
      {},
      { [profile('shop', 'application.secrets.yaml')]: 'application.secrets.env' },
    );
    await application(team, 'app', { sourceHydrator: { drySource: source } }, { revision: second });
    const sourceHydrator = { lastSuccessfulOperation: { drySHA: linked } };
    await world.client.patch(Application, team.ref('app'), { status: { sourceHydrator } });
    await team.expectStatus({ phase: 'Failed', description: containing('is a link') });
    await application(team, 'app', { source: { repoURL: 'file:///repository' } }, { revision: first });
    await team.expectStatus({ phase: 'Failed', reason: 'InvalidSource' });
  });

  it.concurrent(
    "lends Argo CD's credentials, and what was fetched with them, only to a trusted namespace",
    async () => {
      const [trusted, tenant] = await Promise.all([world.team({ namespace: 'trusted-git' }), world.team()]);
      const revision = await git.commit('private-a', { [shop]: 'A=private' });
      await application(argo, 'private', { source: { repoURL: `${git.httpsUrl}/private-a.git` } }, { revision });
      await argo.secret(
        'all',
        { url: git.httpsUrl, username: 'x', password: 'wrong' },
        { [argoSecretType]: 'repo-creds' },
      );
      await argo.secret(
        'longer',
        { url: `${git.httpsUrl}/PRIVATE`, username: 'x', password },
        { [argoSecretType]: 'repo-creds' },
      );
      const sourceRef = { kind: 'Application', name: 'private', namespace: 'argocd' };
      await trusted.configure({ sourceRef });
      await trusted.expectStatus({ phase: 'Ready', secretsSynced: 1 });

      await tenant.configure({ sourceRef });
      await tenant.expectStatus({ reason: 'FetchFailed', description: containing('TRUSTED_NAMESPACES') });
      await tenant.configure({ sourceRef: { ...sourceRef, gitCredentials: { name: 'longer' } } });
      await tenant.expectStatus({ reason: 'Forbidden', description: containing('TRUSTED_NAMESPACES') });
      expect(await tenant.stored()).toEqual({});

      await tenant.secret('git', { token: 'wrong-canary' });
      await tenant.configure({ sourceRef: { ...sourceRef, gitCredentials: tenant.ref('git') } });
      const refused = await tenant.expectStatus({ reason: 'FetchFailed' });
      expect(JSON.stringify([refused, app.logs, await tenant.events()])).not.toMatch(
        `wrong-canary|${btoa('x-access-token:wrong-canary')}`,
      );
      await tenant.secret('git', { token: password });
      await tenant.configure({ sourceRef: { ...sourceRef, gitCredentials: tenant.ref('git') } });
      await tenant.expectStatus({ phase: 'Ready', secretsSynced: 1 });
      expect(JSON.stringify(app.logs)).not.toContain(password);
    },
  );

  it.concurrent("names each of Argo CD's logins that cannot be used, and a proxy that is not", async () => {
    const team = await world.team({ namespace: 'trusted-logins' });
    const revision = await git.commit('private-c', { [shop]: 'A=1' });
    const url = `${git.httpsUrl}/private-c.git`;
    const login = (fields) =>
      world.client.apply(kinds.Secret, {
        metadata: { ...argo.ref('login'), labels: { [argoSecretType]: 'repository' } },
        data: Object.fromEntries(Object.entries({ url, ...fields }).map(([key, value]) => [key, btoa(value)])),
      });
    await application(team, 'app', { source: { repoURL: url } }, { revision });
    for (const [fields, name] of [
      [{ useAzureWorkloadIdentity: 'true' }, 'Azure workload identity'],
      [{ azureServicePrincipalClientSecret: 'canary' }, 'an Azure service principal'],
      [{ gcpServiceAccountKey: 'canary' }, 'a GCP service account key'],
      [{ githubAppPrivateKey: 'canary' }, 'a GitHub App'],
    ]) {
      await login(fields);
      await team.configure({ sourceRef: { kind: 'Application', name: 'app' } });
      const description = `the Secret argocd/login holds no password, token or SSH key; ${name} is not supported`;
      await team.expectStatus({ reason: 'InvalidCredentials', description });
    }

    const proxy = 'http://user:canary@127.0.0.1:1';
    const message = "the proxy in the Secret argocd/login is not used; the controller's HTTPS_PROXY applies";
    await login({ proxy, password: 'wrong' });
    await team.expectStatus({ reason: 'FetchFailed', description: containing(message) });
    await login({ proxy, username: 'x', password, useAzureWorkloadIdentity: 'false' });
    await team.expectStatus({ phase: 'Ready', warnings: [{ message }] });
    expect(await team.stored()).toEqual({ 'shop-A': '1' });
  });

  it.concurrent('is fetched again under the full limits when it proves large', async () => {
    const team = await world.team();
    const filler = randomBytes(smallLimits.packedBytes + 1024).toString('base64');
    const revision = await git.commit('public-large', { [shop]: 'A=1', filler });
    await application(team, 'app', { source: { repoURL: `${git.httpsUrl}/public-large.git` } }, { revision });
    await team.configure({ sourceRef: { kind: 'Application', name: 'app' } });
    await team.expectStatus({ phase: 'Ready', sourceRevision: revision, secretsSynced: 1 });
  });

  it.concurrent('is fetched over SSH, from a known host only', async () => {
    const team = await world.team();
    const revision = await git.commit('private-b', { [shop]: 'A=ssh' });
    await application(team, 'app', { source: { repoURL: `${git.sshUrl}/private-b` } }, { revision });
    await team.secret('git', { identity: git.userKey.trim(), known_hosts: git.wrongKnownHosts });
    await team.configure({ sourceRef: { kind: 'Application', name: 'app', gitCredentials: { name: 'git' } } });
    await team.expectStatus({ reason: 'FetchFailed', description: containing('Host key verification failed') });
    await team.secret('git', { known_hosts: '', identity: git.userKey });
    await team.expectStatus({ phase: 'Ready' });
    expect(await team.stored()).toEqual({ 'shop-A': 'ssh' });
  });

  it.concurrent('is refused from an unknown host, with an unknown certificate, or past the limit of size', async () => {
    const commit = await git.commit('public-b', { large: randomBytes(100_000) });
    const url = `${git.httpsUrl}/public-b`;
    await expect(fetchCommit(`${git.sshUrl}/public-b`, commit, { sshKey: git.userKey })).rejects.toThrow(
      'Host key verification failed',
    );
    await expect(fetchCommit(url, commit, {})).rejects.toThrow('certificate');
    await expect(
      fetchCommit(url, commit, { caBundle: git.certificate }, { ...archiveLimits, packedBytes: 50_000 }),
    ).rejects.toThrow('is larger than');
  });
});

describe('suspendGitPulls', () => {
  const isSuspended = async (team) => (await world.client.get(fluxKinds.GitRepository, team.ref('repo'))).spec.suspend;
  const set = async (team, suspendGitPulls, name?) => {
    await team.configure({ suspendGitPulls, secrets: { prefix: name } }, name);
    await team.expectStatus({ phase: 'Ready' }, name);
  };

  it.concurrent('holds until the last config that asked for it lets go', async () => {
    const team = await world.team();
    await team.commit({ [shop]: 'A=1' });
    await set(team, true);
    await set(team, true, 'other');
    await set(team, false);
    expect(await isSuspended(team)).toBe(true);
    await team.remove('other');
    expect(await isSuspended(team)).toBeUndefined();
    await eventually(async () => expect((await team.config()).metadata.finalizers).toBeUndefined());
  });

  it.concurrent('never resumes a source that someone else suspended', async () => {
    const team = await world.team();
    await team.commit({ [shop]: 'A=1' });
    await world.client.patch(fluxKinds.GitRepository, team.ref('repo'), { spec: { suspend: true } });
    for (const suspendGitPulls of [false, true, false]) await set(team, suspendGitPulls);
    expect(await isSuspended(team)).toBe(true);
  });

  it.concurrent("reaches another namespace's source only from a trusted one", async () => {
    const [owner, tenant, trusted] = await Promise.all([
      world.team(),
      world.team(),
      world.team({ namespace: 'trusted-flux' }),
    ]);
    await owner.commit({ [shop]: 'A=1' });
    const spec = { sourceRef: owner.ref('repo'), suspendGitPulls: true };
    await tenant.configure(spec);
    await tenant.expectStatus({ reason: 'Forbidden', description: containing('TRUSTED_NAMESPACES') });
    expect(await isSuspended(owner)).toBeUndefined();
    await trusted.configure(spec);
    await trusted.expectStatus({ phase: 'Ready' });
    expect(await isSuspended(owner)).toBe(true);
  });
});

describe('a suspended source whose artifact is lost', () => {
  const files = { [shop]: 'A=held' };
  const [commit, digest] = ['c'.repeat(40), `sha256:${'d'.repeat(64)}`];
  const revisions = { GitRepository: `main@sha1:${commit}`, OCIRepository: `v1@${digest}` };

  /** Two configs suspend a source. Then source-controller and this controller restart, and a secret drifts. */
  async function loseArtifact(kind, spec) {
    const team = await world.team();
    const edit = (changes) => world.client.patch(fluxKinds[kind], team.ref('repo'), { spec: changes });
    const build = () => team.commit(files, { kind, artifact: { revision: revisions[kind] } });
    const artifact = await build();
    await edit(spec);
    const hold = async (name, suspendGitPulls) => {
      await team.configure({ sourceRef: { kind, name: 'repo' }, suspendGitPulls, secrets: { prefix: name } }, name);
      await team.expectStatus({ phase: 'Ready' }, name);
    };
    await Promise.all([hold('config', true), hold('other', true)]);
    await app.stop();
    world.artifacts.withdraw(artifact);
    await team.put('config-A', 'tampered');
    app = await world.startApp(settings);
    const source = () => world.client.get(fluxKinds[kind], team.ref('repo'));
    return { team, edit, build, hold, source };
  }

  it.each([
    ['GitRepository', { branch: 'main' }, { commit }],
    ['OCIRepository', { tag: 'v1' }, { digest }],
  ])('is pinned for Flux to rebuild, until the last config lets go: %s', async (kind, ref, pin) => {
    const { team, build, hold, source } = await loseArtifact(kind, { ref });
    const expectPinned = async () => {
      const { spec } = await source();
      expect([spec.suspend, spec.ref]).toEqual([undefined, { ...ref, ...pin }]);
    };
    await eventually(expectPinned);
    await build();
    await eventually(async () => expect(await team.stored()).toEqual({ 'config-A': 'held', 'other-A': 'held' }));

    const writes = () => app.proxy.writes.filter((write) => write.includes(team.namespace) && write.endsWith('/repo'));
    await hold('late', true);
    const before = writes();
    await team.reconcileNow({ phase: 'Ready' });
    expect(writes()).toEqual(before);
    await Promise.all([hold('config', false), team.remove('other')]);
    await expectPinned();
    await hold('late', false);
    const { metadata, spec } = await source();
    expect([metadata.annotations, spec.suspend, spec.ref]).toEqual([undefined, undefined, ref]);
  });

  it('is suspended again when someone pins another commit, and keeps that pin', async () => {
    const { team, edit, source } = await loseArtifact('GitRepository', {});
    await eventually(async () => expect((await source()).spec.suspend).toBeUndefined());
    const ref = { commit: 'e'.repeat(40) };
    await edit({ ref });
    await team.expectStatus({ reason: 'ArtifactLost', description: containing('names another revision') });
    expect((await source()).spec.suspend).toBe(true);
    await Promise.all([team.remove(), team.remove('other')]);
    expect((await source()).spec.ref).toEqual(ref);
  });

  it.each([
    ['spec.include', 'GitRepository', { include: [{ repository: { name: 'base' } }] }],
    ['once nobody else suspends it', 'GitRepository', { suspend: true }],
  ])('stays suspended, and the status says "%s"', async (cause, kind, spec) => {
    const { team, source } = await loseArtifact(kind, spec);
    await team.expectStatus({ reason: 'ArtifactLost', description: containing(cause) });
    expect((await source()).spec.suspend).toBe(true);
    await Promise.all([team.remove(), team.remove('other')]);
  });
});

describe('notifications', () => {
  it.concurrent(
    "drift goes to Flux as an event that the config's Alert selects, until it is no longer wanted",
    async () => {
      const team = await world.team();
      const alertRef = team.ref('secret-drift-alert-config');
      await team.configure({ notifications: { fluxcd: { providerRef: { name: 'slack' } } } });
      await team.sync({ [shop]: 'A=1' });
      const applied = await world.client.get(Alert, alertRef);
      await team.put('shop-A', 'tampered');
      await team.reconcileNow();

      const { spec } = applied;
      expect(spec).toMatchObject({
        providerRef: { name: 'slack' },
        eventSources: [{ kind: 'GitRepository', ...team.ref('repo') }],
      });
      expect(notifications).toMatchObject([
        {
          involvedObject: spec.eventSources[0],
          reason: 'DriftRepaired',
          message: expect.stringMatching(`${spec.inclusionList[0]}.*shop-A`),
        },
      ]);
      expect(
        app.proxy.writes.filter((write) => write.endsWith(`${team.namespace}/alerts/${alertRef.name}`)),
      ).toHaveLength(1);
      await team.configure();
      await eventually(async () => expect(await world.client.find(Alert, alertRef)).toBeUndefined());
    },
  );

  it.concurrent('an Alert that cannot be made is a warning, and the secrets sync', async () => {
    const team = await world.team();
    await team.configure({ notifications: { fluxcd: { providerRef: argo.ref('slack') } } });
    await team.sync({ [shop]: 'A=1' }, { warnings: [{ message: containing('TRUSTED_NAMESPACES') }] });
    const theirs = await world.client.create(Alert, {
      metadata: team.ref('secret-drift-alert-config'),
      spec: { providerRef: { name: 'theirs' }, eventSources: [] },
    });
    await team.configure({ notifications: { fluxcd: { providerRef: { name: 'slack' } } } });
    await team.expectStatus({ phase: 'Ready', warnings: [{ message: containing('belongs to someone else') }] });
    await team.remove();
    expect(await world.client.get(Alert, theirs.metadata)).toEqual(theirs);
  });

  it.concurrent("subscriptions are the Application's annotations, and leave with the config", async () => {
    const team = await world.team();
    const annotations = async () => (await world.client.get(Application, team.ref('app'))).metadata.annotations;
    await world.client.create(Application, {
      metadata: { ...team.ref('app'), annotations: { theirs: 'kept' } },
      spec: {},
    });
    const subscribe = async (...subscriptions) => {
      await team.configure({
        sourceRef: { kind: 'Application', name: 'app' },
        notifications: { argocd: { subscriptions } },
      });
      await team.expectStatus({ reason: 'InvalidSource' });
      return Object.entries(await annotations()).filter(([name]) => name.startsWith('notifications.'));
    };
    const slack = (channel) => ({ trigger: 'on-drift', service: 'slack', channel });
    expect(await subscribe(slack('a'), slack('b'))).toEqual([
      ['notifications.argoproj.io/subscribe.on-drift.slack', 'a;b'],
    ]);
    expect(await subscribe({ ...slack('c'), service: 'teams' })).toEqual([
      ['notifications.argoproj.io/subscribe.on-drift.teams', 'c'],
    ]);
    await team.remove();
    expect(await annotations()).toEqual({ theirs: 'kept' });
  });
});

describe('with CROSS_NAMESPACE_SOURCES off', () => {
  beforeAll(() => restart({ CROSS_NAMESPACE_SOURCES: 'false', TRUSTED_NAMESPACES: '*' }));
  afterAll(() => restart(settings));

  it('a source in another namespace is refused', async () => {
    const [owner, tenant] = await Promise.all([world.team(), world.team()]);
    await owner.sync({ [shop]: 'A=1' });
    await tenant.configure({ sourceRef: owner.ref('repo') });
    await tenant.expectStatus({ reason: 'Forbidden', description: containing('CROSS_NAMESPACE_SOURCES') });
  });
});
