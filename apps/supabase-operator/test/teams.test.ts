// Classes and projects on an API server with no node. apps/cli/test/teams.ts has what needs real pods and the chart's RBAC.
import { expect, test } from '@jest/globals';
import { findCondition, kinds, type Kind } from '@trimtab/reconcile-kit';
import { codeBlocks, eventually } from '@trimtab/testbed';
import { labelsOfProject } from '../src/api/project-labels.ts';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { SupabaseClass } from '../src/api/supabase-class.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { SupabaseProjectBackup } from '../src/api/supabase-project-backup.ts';
import { SupabaseProject } from '../src/api/supabase-project.ts';
import { SupabaseRestore } from '../src/api/supabase-restore.ts';
import { decodeSecret } from '../src/operator/references.ts';
import { runExample, shell } from './support/examples.ts';
import { useOperators } from './support/operators.ts';
import { SimulatedNode } from './support/simulated-node.ts';
import { newTeam, offer, smallInstance } from './support/teams.ts';

const { fleet, start, stopAll, settled } = useOperators({ controllerManager: true });
const page = 'docs/supabase/classes.md';
const smtp = (name: string) => ({
  host: 'mail.test',
  senderEmail: 'shop@mail.test',
  username: 'shop',
  passwordSecretRef: { name, key: 'password' },
});

test('a project waits for a class, gets its settings and its keys, and then causes no write', async () => {
  await start();
  const team = await newTeam(fleet, 'waiting');
  await team.create('shop');
  expect((await team.until('shop', 'ClassNotFound')).message).toContain('Ask an administrator');
  await offer(fleet, { name: 'large' });
  await offer(fleet, { namespaceSelector: { matchLabels: { tier: 'gold' } } });
  expect((await team.until('shop', 'ClassNotAllowed')).message).toContain('one of: large.');
  expect(await fleet.client.list(SupabaseInstance)).toEqual([]);

  const added = {
    labels: { cost: 'shop', 'supacontrol.io/role': 'primary' },
    annotations: { 'example.test/on-call': 'red' },
  };
  await offer(fleet, { name: 'large', instance: { namespaceMetadata: added, podMetadata: added } });
  await team.change('shop', { className: 'large' });
  const { namespace, apiUrl, instanceName } = await team.until('shop', 'ProvisioningComplete');
  const keys = await fleet.keys(instanceName);
  expect(await team.secret('shop-supabase')).toMatchObject({
    SUPABASE_URL: apiUrl,
    SUPABASE_SECRET_KEY: keys['secret-key'],
    DATABASE_URL: keys['database-url'],
  });
  const labelled = [
    await fleet.client.get(kinds.Namespace, { name: namespace }),
    (await fleet.client.get(kinds.Deployment, { namespace, name: 'gateway' })).spec.template,
    (await fleet.client.get(kinds.StatefulSet, { namespace, name: 'db-0' })).spec.template,
  ];
  for (const { metadata } of labelled) {
    expect(metadata).toMatchObject({ labels: { cost: 'shop' }, annotations: added.annotations });
    expect(metadata.labels['supacontrol.io/role']).toBeUndefined();
  }

  await stopAll();
  const restarted = await start();
  await settled(restarted, instanceName, 'waiting/shop');
  expect(restarted.proxy.writes).toEqual([]);
});

test('the class from the setting follows that setting, and leaves one of an administrator alone', async () => {
  const limitOf = async () =>
    (await fleet.client.find(SupabaseClass, { name: 'default' }))?.spec.limits.databaseReplicas;
  for (const databaseReplicas of [2, 3, undefined]) {
    await stopAll();
    await start(databaseReplicas && { DEFAULT_CLASS: JSON.stringify({ limits: { databaseReplicas } }) });
    await eventually(async () => expect(await limitOf()).toBe(databaseReplicas));
  }
  await stopAll();
  await offer(fleet, { limits: { databaseReplicas: 5 } });
  await settled(await start({ DEFAULT_CLASS: '{}' }), 'default');
  expect(await limitOf()).toBe(5);
});

test('past a limit a spec is refused in words, while the project runs on and can rotate a key', async () => {
  await offer(fleet, { limits: { databaseReplicas: 1, volumeSize: '2Gi', projectsPerNamespace: 2 } });
  await start();
  const team = await newTeam(fleet, 'limited');
  const { namespace } = await team.running('shop');
  const [generations, before] = [await fleet.generations(namespace), await team.secret('shop-supabase')];
  await team.change('shop', { database: { replicas: 2, volume: { size: '3Gi' } } });
  expect(await team.until('shop', 'LimitExceeded')).toMatchObject({
    phase: 'Running',
    database: { volumeSize: '2Gi' },
    message: expect.stringMatching(
      /database.replicas is 2, .* at most 1\. database.volume.size is 3Gi, .* at most 2Gi/,
    ),
  });
  expect(await fleet.generations(namespace)).toEqual(generations);
  await team.change('shop', { keys: { rotate: { apiKeys: 1 } } });
  await eventually(async () =>
    expect((await team.secret('shop-supabase')).SUPABASE_SECRET_KEY).not.toBe(before.SUPABASE_SECRET_KEY),
  );

  for (const paused of [true, false]) {
    await team.change('shop', { paused });
    await eventually(async () => expect((await team.instance('shop')).spec.paused).toBe(paused));
  }

  const names = ['a', 'b', 'c'];
  await Promise.all(names.map((name) => team.create(name, { paused: true })));
  const reasons = () =>
    Promise.all(
      names.map(
        async (name) => findCondition(await fleet.client.get(SupabaseProject, team.ref(name)), 'Ready')?.reason,
      ),
    );
  await eventually(async () => expect((await reasons()).sort()).toEqual(['LimitExceeded', 'LimitExceeded', 'Paused']));
  await fleet.client.delete(SupabaseProject, team.ref('shop'));
  await eventually(async () => expect((await reasons()).sort()).toEqual(['LimitExceeded', 'Paused', 'Paused']));
  expect(await fleet.client.list(SupabaseInstance)).toHaveLength(2);
});

test("a team's Secret is followed, and a name that it gives reaches neither the class's Secrets nor the operator's", async () => {
  await fleet.client.apply(kinds.Secret, {
    metadata: { namespace: 'default', name: 'mail' },
    stringData: { password: 'of the class' },
  });
  await offer(fleet, { instance: { auth: { smtp: smtp('mail') } } });
  await start();
  const team = await newTeam(fleet, 'mailing');
  const { namespace, instanceName } = await team.running('shop');
  async function password() {
    const { env } = (await fleet.client.get(kinds.Deployment, { namespace, name: 'auth' })).spec.template.spec
      .containers[0];
    const { name, key } = env.find((one) => one.name === 'GOTRUE_SMTP_PASS').valueFrom.secretKeyRef;
    return decodeSecret(await fleet.client.get(kinds.Secret, { namespace, name }))[key];
  }
  expect(await password()).toBe('of the class');

  for (const name of [`${instanceName}.class.mail`, `${instanceName}-secrets`, 'mail']) {
    await team.change('shop', { auth: { smtp: { ...smtp(name), host: 'own.test' } } });
    expect((await team.until('shop', 'ReferenceNotFound')).message).toContain(`Secret mailing/${name} does not exist`);
  }
  for (const value of ['first', 'second']) {
    const { auth } = await fleet.generations(namespace);
    await team.putSecret('mail', { password: value, other: 'is not copied' });
    await eventually(async () => expect((await fleet.generations(namespace)).auth).toBeGreaterThan(auth));
    await team.until('shop', 'ProvisioningComplete');
    expect(await password()).toBe(value);
  }
  const copies = (await fleet.client.list(kinds.Secret, { namespace })).filter(({ metadata }) =>
    /\.(team|class)\./.test(metadata.name),
  );
  expect(copies.map(decodeSecret)).toEqual([{ password: 'second' }]);
});

test("no name, label or status of a team's leads to another's project, backups or hosts", async () => {
  await offer(fleet, { limits: { domains: ['supabase.test', '{namespace}.apps.test'] } });
  await start();
  const blue = await newTeam(fleet, 'blue', (check) => node.until(check));
  const node = new SimulatedNode(fleet, blue.instanceName('shop'));
  const red = await newTeam(fleet, 'red');
  const theirs = await blue.running('shop', { ingress: { apiHost: 'shop.supabase.test' } });
  await blue.backUp('nightly', 'shop');
  const { backupName } = await blue.until('nightly', 'BackupCompleted', SupabaseProjectBackup);
  const before = await blue.instance('shop');

  const attempts = [
    [{ cloneFrom: { project: 'shop' } }, 'SourceNotFound'],
    [{ cloneFrom: { project: theirs.instanceName } }, 'SourceNotFound'],
    [{ database: { restoreFrom: { backup: 'nightly' } } }, 'BackupNotFound'],
    [{ database: { restoreFrom: { backup: backupName } } }, 'BackupNotFound'],
    [{ ingress: { apiHost: 'shop.blue.apps.test' } }, 'LimitExceeded'],
    [{ ingress: { apiHost: new URL(theirs.studioUrl).host } }, 'LimitExceeded'],
    [{ ingress: { apiHost: `${blue.instanceName('later')}-api.supabase.test` } }, 'LimitExceeded'],
    [{ ingress: { studioHost: 'shop.supabase.test' } }, 'HostTaken'],
  ] as const;
  for (const [index, [spec, reason]] of attempts.entries()) {
    await red.create(`try-${index}`, spec);
    expect((await red.until(`try-${index}`, reason)).apiUrl).toBeUndefined();
  }
  expect((await red.until('try-7', 'HostTaken')).message).not.toContain(theirs.instanceName);

  const { metadata } = await fleet.client.get(SupabaseProjectBackup, blue.ref('nightly'));
  const labels = { ...metadata.labels, ...labelsOfProject(blue.ref('shop')) };
  await fleet.client.create(SupabaseProject, { metadata: { ...red.ref(theirs.instanceName), labels }, spec: {} });
  expect((await red.until(theirs.instanceName, 'ProvisioningComplete')).namespace).not.toBe(theirs.namespace);
  for (const [name, spec, reason] of [
    ['by-instance', { instanceRef: { name: theirs.instanceName }, backup: backupName }, 'NamespaceNotAllowed'],
    ['by-project', { projectRef: { name: 'shop' }, backup: 'nightly' }, 'InstanceNotFound'],
    ['by-backup', { projectRef: { name: theirs.instanceName }, backup: backupName }, 'BackupNotUsable'],
  ] as const) {
    await red.restore(name, spec);
    await red.until(name, reason, SupabaseRestore);
  }
  for (const name of ['nightly', backupName]) {
    await fleet.client.create(SupabaseProjectBackup, {
      metadata: { ...red.ref(name), labels },
      spec: { projectRef: { name: 'shop' } },
    });
    await red.until(name, 'ProjectNotFound', SupabaseProjectBackup);
    await fleet.client.delete(SupabaseProjectBackup, red.ref(name));
    await fleet.gone(SupabaseProjectBackup, name, 'red');
  }

  // Only an administrator could write this status.
  await fleet.client.patch(
    SupabaseProject,
    red.ref('try-0'),
    { status: { instanceName: theirs.instanceName } },
    'status',
  );
  await red.change('try-0', { cloneFrom: null, paused: true });
  await red.until('try-0', 'InstanceNotOurs');
  await fleet.client.delete(SupabaseProject, red.ref('try-0'));
  await fleet.gone(SupabaseProject, 'try-0', 'red');

  const after = await blue.instance('shop');
  expect([after.spec, after.metadata.labels, after.metadata.deletionTimestamp]).toEqual([
    before.spec,
    before.metadata.labels,
    undefined,
  ]);
  expect(
    (await fleet.client.list(SupabaseBackup)).map(({ metadata }) => [metadata.name, metadata.deletionTimestamp]),
  ).toEqual([[backupName, undefined]]);
  expect((await blue.until('shop', 'ProvisioningComplete')).apiUrl).toBe('https://shop.supabase.test');
});

test("each team's backups get a key of their own, which the manual's command gives", async () => {
  const key = { name: 'backup-key', key: 'key' };
  await fleet.client.apply(kinds.Secret, {
    metadata: { namespace: 'default', name: key.name },
    stringData: { key: 'of the class\n' },
  });
  await runExample(fleet.plane, page, 'Offer a class', 'yaml');
  const instance = { ...smallInstance, backup: { ...smallInstance.backup, encryptionKeySecretRef: key } };
  await fleet.client.patch(
    SupabaseClass,
    { name: 'default' },
    { spec: { namespaceSelector: { matchLabels: null }, instance } },
  );
  await start();
  const [{ text: command }] = codeBlocks(page, 'sh').filter(({ heading }) => heading === 'Settings');
  for (const TEAM of ['north', 'south']) {
    const team = await newTeam(fleet, TEAM);
    await team.create('shop');
    const name = `${team.instanceName('shop')}.class.backup-key`;
    const copy = await eventually(() =>
      fleet.client.get(kinds.Secret, { namespace: `supa-${team.instanceName('shop')}`, name }),
    );
    expect(`${decodeSecret(copy).key}\n`).toBe(
      await shell(fleet.plane, command.replace('trimtab-system', 'default'), { TEAM }),
    );
  }
});

test('a spec that names too much is refused whole, and an instance that a project made is handed to no other', async () => {
  await offer(fleet);
  await start();
  const team = await newTeam(fleet, 'bulky');
  const { namespace, instanceName } = await team.running('shop');
  const names = Array.from({ length: 9 }, (_, index) => `big${index}`);
  for (const name of names) await team.putSecret(name, { value: 'x'.repeat(1_000_000) });
  const env = names.map((name) => ({ name, valueFrom: { secretKeyRef: { name, key: 'value' } } }));
  await team.change('shop', { functions: { env } });
  expect((await team.until('shop', 'LimitExceeded')).message).toContain('over 8 MiB');
  expect((await team.instance('shop')).spec.functions.env).toBeUndefined();
  expect((await fleet.names(kinds.Secret, namespace)).join()).not.toContain('big');

  await fleet.client.patch(
    SupabaseInstance,
    { name: instanceName },
    { metadata: { labels: labelsOfProject(team.ref('renamed')) } },
  );
  await team.create('renamed');
  expect((await team.until('renamed', 'InstanceNotOurs')).message).toContain('made for another project');
});

test('backups are counted, outlive their namespace, and go with their listing', async () => {
  await offer(fleet, { limits: { backupsPerNamespace: 1 } });
  await start();
  const team = await newTeam(fleet, 'keeping', (check) => node.until(check));
  const node = new SimulatedNode(fleet, team.instanceName('shop'));
  const listed = async () =>
    (await fleet.client.list(SupabaseProjectBackup, team))
      .map(({ status }) => `${status?.trigger} ${status?.phase}`)
      .sort();
  await team.running('shop', { backup: { finalBackup: true } });
  await node.write('kept');
  await team.backUp('first', 'shop');
  await team.until('first', 'BackupCompleted', SupabaseProjectBackup);
  await team.backUp('second', 'shop');
  await team.until('second', 'LimitExceeded', SupabaseProjectBackup);

  await fleet.client.delete(kinds.Namespace, { name: team.namespace });
  await node.until(async () =>
    expect(await fleet.client.find(kinds.Namespace, { name: team.namespace })).toBeUndefined(),
  );
  await newTeam(fleet, team.namespace);
  await eventually(async () => expect(await listed()).toEqual(['deletion Completed', 'manual Completed']));
  expect([...node.dumps.values()]).toEqual([['kept'], ['kept']]);

  await fleet.client.delete(SupabaseProjectBackup, team.ref('first'));
  await node.until(async () => expect(await listed()).toEqual(['deletion Completed']));
  expect(await fleet.client.list(SupabaseBackup)).toHaveLength(1);
});

test('an instance is handed to a team with no restart, and can be taken back', async () => {
  await offer(fleet, { instance: { podMetadata: { labels: { cost: 'shop' } } }, limits: { memory: '1Gi' } });
  await start();
  const team = await newTeam(fleet, 'team-shop');
  await fleet.running('legacy', { ...smallInstance, rest: { maxRows: 7 } });
  const [generations, keys] = [await fleet.generations('supa-legacy'), await fleet.keys('legacy')];
  await runExample(fleet.plane, page, 'Hand an instance to a team', 'sh');
  expect(await team.running('shop')).toMatchObject({
    instanceName: 'legacy',
    apiUrl: 'https://legacy-api.supabase.test',
  });
  expect(await fleet.generations('supa-legacy')).toEqual(generations);
  expect((await team.secret('shop-supabase')).DATABASE_URL).toBe(keys['database-url']);

  await team.change('shop', {
    rest: { replicas: 2 },
    migrations: { sourceRef: { kind: 'GitRepository', name: 'repo' } },
  });
  await team.until('shop', 'SourceNotFound');
  expect((await fleet.get('legacy')).spec.rest).toEqual({ maxRows: 7, replicas: 2 });

  await fleet.client.patch(
    SupabaseInstance,
    { name: 'legacy' },
    { metadata: { labels: { 'supacontrol.io/project': null } } },
  );
  await team.until('shop', 'InstanceNotOurs');
  expect(await fleet.names(kinds.Secret, team.namespace)).toEqual([]);
  const { migrations, database } = (await fleet.get('legacy')).spec;
  expect([migrations, database.allowFrom]).toEqual([undefined, []]);
  await fleet.client.delete(SupabaseProject, team.ref('shop'));
  await fleet.gone(SupabaseProject, 'shop', team.namespace);
  expect((await fleet.get('legacy')).metadata.deletionTimestamp).toBeUndefined();
});

test("the right to logs follows the team's RoleBindings, and a paused project expires", async () => {
  await offer(fleet);
  await start();
  const team = await newTeam(fleet, 'watching');
  const { namespace } = await team.running('shop');
  const bound = async (name: string) =>
    (await fleet.client.get(kinds.RoleBinding, { namespace, name })).subjects?.map(
      (one) => `${one.namespace} ${one.name}`,
    );
  for (const project of ['shop', 'other']) {
    const rules = [
      {
        apiGroups: [SupabaseProject.group],
        resources: ['supabaseprojects/log'],
        resourceNames: [project],
        verbs: ['get'],
      },
    ];
    await fleet.client.create(kinds.Role as Kind, { metadata: team.ref(project), rules });
    const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: project };
    await fleet.client.create(kinds.RoleBinding, {
      metadata: team.ref(project),
      roleRef,
      subjects: [{ kind: 'ServiceAccount', name: project }],
    });
  }
  await eventually(async () => expect(await bound('trimtab-project-logs')).toEqual(['watching shop']));
  expect(await bound('trimtab-project-tunnel')).toBeUndefined();
  await fleet.client.delete(kinds.Role, team.ref('shop'));
  await eventually(async () => expect(await bound('trimtab-project-logs')).toBeUndefined());

  await team.create('preview', { paused: true, expiresAfter: '4s' });
  await fleet.gone(SupabaseProject, 'preview', team.namespace);
  expect((await fleet.client.list(SupabaseInstance)).map(({ metadata }) => metadata.name)).toEqual([
    team.instanceName('shop'),
  ]);
});
