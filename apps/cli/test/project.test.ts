// `trimtab project` on an API server with no operator. console/jobs.ts has it do its jobs on a real cluster.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, ourCrds, startControlPlane, tempFolder, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';

const files = tempFolder('project');
const projects = '/apis/supacontrol.qubitquilt.com/v1alpha1/namespaces/default/supabaseprojects';
let cluster, run;

beforeAll(async () => {
  cluster = await startControlPlane({ crds: ourCrds().filter(({ spec }) => spec.group.startsWith('supacontrol')) });
  files.write({ trimtab: `#!/bin/sh\nexec node "${join(workspaceRoot, 'apps/cli/src/main.ts')}" "$@"\n` });
  chmodSync(join(files.path, 'trimtab'), 0o755);
  const env = { KUBECONFIG: cluster.kubeconfig, PATH: `${files.path}:${process.env.PATH}` };
  run = execa({ env, stdin: 'ignore', reject: false });
  await cluster.request('POST', projects, {
    apiVersion: 'supacontrol.qubitquilt.com/v1alpha1',
    kind: 'SupabaseProject',
    metadata: { name: 'shop' },
    spec: {},
  });
});
afterAll(() => cluster?.stop().finally(files.remove));

const project = (...args) => run('trimtab', ['project', ...args, '--context=trimtab-local']);

it('prints YAML that the API server takes, and changes nothing', async () => {
  const printed = await Promise.all([
    project('create', 'no', '--replicas=2', '--volume-size=20Gi', '--dry-run'),
    project('clone', 'shop', 'copy', '--time=2027-01-05 09:30Z', '--expires-after=72h', '--dry-run'),
    project('backup', 'shop', '--name=now', '--dry-run'),
    project('restore', 'shop', '--backup=now', '--dry-run'),
  ]);
  const yaml = printed.map(({ stdout }) => stdout).join('\n---\n');
  const { items } = JSON.parse(await cluster.kubectl(['apply', '--dry-run=server', '-ojson', '-f-'], yaml));
  expect(items.map(({ spec }) => spec)).toEqual([
    { database: { replicas: 2, volume: { size: '20Gi' } } },
    { cloneFrom: { project: 'shop', time: '2027-01-05T09:30:00Z' }, expiresAfter: '72h' },
    { projectRef: { name: 'shop' } },
    { projectRef: { name: 'shop' }, backup: 'now' },
  ]);
  expect(await cluster.kubectl(['get', 'sbp,sbpb,sbr', '-oname'])).not.toMatch(/\/(no|copy|now|shop-.*)$/m);
});

it.each([
  [['env', 'shpo'], 'The namespace default has no project shpo. There are: '],
  [['delete', 'shop'], 'Add --yes'],
  [['restore', 'shop'], 'Give --time or --backup'],
  [['switchover', 'shop'], 'Only a replica that streams'],
  [['create', 'shop'], 'supabaseprojects.supacontrol.qubitquilt.com "shop" already exists'],
  [['create', 'big', '--volume-size=20'], 'a number and a unit'],
])('refuses %j', async (args, cause) => {
  expect(await project(...args)).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringContaining(cause) });
  expect((await cluster.request('GET', `${projects}/shop`)).metadata.generation).toBe(1);
});

it('ends its wait with the cause and the next step, as plain text', async () => {
  const creating = project('create', 'refused');
  const found = { reason: 'LimitExceeded', message: 'Too many\x1B[2J projects.', observedGeneration: 1 };
  const conditions = [
    { type: 'Ready', status: 'False', ...found },
    { type: 'Stalled', status: 'True', ...found },
  ];
  await eventually(() => cluster.request('PATCH', `${projects}/refused/status`, { status: { conditions } }));
  const { exitCode, stderr } = await creating;
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/Too many \[2J projects.\nNext step: Stay within/)]);
  expect((await project('list')).stdout).toMatch(/^default +refused +Failing +Too many/m);
});

/** Makes a project with that status, runs a switchover, and has db-1 take over as the operator would. */
async function switchOver(name, reason, [primary, replica], ...args) {
  const object = { apiVersion: 'supacontrol.qubitquilt.com/v1alpha1', kind: 'SupabaseProject', metadata: { name } };
  const report = (observedGeneration, members) => {
    const found = { reason, message: 'Something else is wrong.', observedGeneration };
    const conditions = [
      { type: 'Ready', status: 'False', ...found },
      { type: 'Stalled', status: 'True', ...found },
    ];
    return cluster.request('PATCH', `${projects}/${name}/status`, { status: { conditions, database: { members } } });
  };
  await cluster.request('POST', projects, object);
  await report(1, [
    { name: 'db-0', role: 'primary', state: primary },
    { name: 'db-1', role: 'replica', state: replica },
  ]);
  const switching = project('switchover', name, ...args);
  const asked = await eventually(
    async () => (await cluster.request('GET', `${projects}/${name}`)).spec.database.promote,
  );
  await report(2, [{ name: 'db-1', role: 'primary', state: 'Ready' }]);
  return { ...(await switching), asked };
}

it('switches a project over whose migration fails', async () => {
  expect(await switchOver('migrating', 'MigrationFailed', ['Ready', 'Streaming'])).toMatchObject({
    exitCode: 0,
    stdout: 'db-1 is the primary of migrating.',
  });
});

it('promotes a replica in place of a primary that has lost its data, once that is confirmed', async () => {
  const { exitCode, asked } = await switchOver('lost', 'DataLost', ['DataLost', 'Unknown'], '--force', '--yes');
  expect([exitCode, asked]).toEqual([0, { member: 1, force: true }]);
  const members = [
    { name: 'db-1', role: 'primary', state: 'DataLost' },
    { name: 'db-2', role: 'replica', state: 'Unknown' },
  ];
  await cluster.request('PATCH', `${projects}/lost/status`, { status: { database: { members } } });
  expect((await project('switchover', 'lost')).stderr).toMatch(/db-2 had not received are lost.\n.*Add --yes/);
});

it("lists an administrator's instances, and prints YAML for their jobs that the API server takes", async () => {
  const spec = { projectName: 'legacy' };
  const instance = { apiVersion: 'supacontrol.qubitquilt.com/v1alpha1', kind: 'SupabaseInstance', spec };
  await cluster.kubectl(['create', '-f-'], JSON.stringify({ ...instance, metadata: { name: 'legacy' } }));
  const [listed, ...printed] = await Promise.all([
    project('list', '--instance'),
    project('clone', 'legacy', 'twin', '--instance', '--dry-run'),
    project('backup', 'legacy', '--instance', '--dry-run'),
  ]);
  expect(listed.stdout).toMatch(/^NAMESPACE .*\n- +legacy +Progressing [^\n]*$/);
  expect(printed[0].stderr).toContain('webhooks, cron jobs and subscriptions are off');
  const yaml = printed.map(({ stdout }) => stdout).join('\n---\n');
  expect(JSON.parse(await cluster.kubectl(['apply', '--dry-run=server', '-ojson', '-f-'], yaml)).items).toMatchObject([
    { kind: 'SupabaseInstance', spec: { projectName: 'twin', database: { restoreFrom: { instance: 'legacy' } } } },
    { kind: 'SupabaseBackup', spec: { instanceRef: { name: 'legacy' } } },
  ]);
});

it.each([
  ['pro', 'project'],
  ['project p', 'psql proxy'],
  ['project restore shop --t', '--timeout --time'],
  ['project env --context trimtab-local sh', 'shop'],
  ['project env --context = trimtab-local sh', 'shop'],
  ['project env --context=trimtab-local sh', 'shop'],
  ['project env --context missing sh', ''],
  ['completion ""', 'bash zsh fish'],
])('has Bash complete trimtab %s', async (line, words) => {
  const script = `source <(trimtab completion bash); COMP_WORDS=(trimtab ${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    _trimtab; echo "\${COMPREPLY[*]}"`;
  expect(await run('bash', ['-c', script])).toMatchObject({ stdout: words, stderr: '' });
});
