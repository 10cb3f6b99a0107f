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

it.each([
  ['pro', 'project'],
  ['project p', 'psql proxy'],
  ['project restore shop --t', '--timeout --time'],
  ['project env --context trimtab-local sh', 'shop'],
  ['project env --context missing sh', ''],
  ['completion ""', 'bash zsh fish'],
])('has Bash complete trimtab %s', async (line, words) => {
  const script = `source <(trimtab completion bash); COMP_WORDS=(trimtab ${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    _trimtab; echo "\${COMPREPLY[*]}"`;
  expect(await run('bash', ['-c', script])).toMatchObject({ stdout: words, stderr: '' });
});
