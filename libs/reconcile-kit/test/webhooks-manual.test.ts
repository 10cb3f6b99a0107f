import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import {
  codeBlocks,
  eventually,
  isFullRun,
  reservePort,
  startControlPlane,
  tempFolder,
  workspaceRoot,
} from '@trimtab/testbed';
import { execa } from 'execa';

const [webhooksPage, versionsPage] = ['docs/kit/webhooks.md', 'docs/kit/versions.md'];
const folder = tempFolder('webhooks-manual');
const ports = [];
let cluster, inFolder;

/** What the types must refuse. */
const mistakes = `
import { Manager } from '@trimtab/reconcile-kit';
import { defineVersions, Webhooks } from '@trimtab/reconcile-kit/webhooks';
import { Backup } from './backups.mts';
defineVersions(Backup).with(Backup, { spec: {
  // @ts-expect-error
  toHub: () => ({ schedule: { cron: 5 } }),
  // @ts-expect-error
  fromHub: ({ schedule }) => ({ schedule: { cron: schedule.cron } }),
} });
new Webhooks(new Manager({ name: 'a' }), { url: '' }).admit(Backup, {
  // @ts-expect-error
  setDefaults: ({ spec }) => void spec.schedule.cron,
  // @ts-expect-error
  validate: ({ spec }) => void spec.cron,
});
`;

beforeAll(async () => {
  cluster = await startControlPlane();
  ports.push(await reservePort(), await reservePort());
  const [backups, operator, check] = codeBlocks(versionsPage, 'ts').map(({ text }) => text);
  folder.write({
    'reports.mts': codeBlocks(webhooksPage, 'ts')[0].text,
    'backups.mts': backups,
    'operator.mts': operator.replace('9443', ports[1].port),
    'check.mts': check,
    'mistakes.mts': mistakes,
    'tsconfig.json': JSON.stringify({ extends: join(workspaceRoot, 'tsconfig.base.json') }),
  });
  symlinkSync(join(workspaceRoot, 'node_modules'), join(folder.path, 'node_modules'));
  const env = {
    KUBECONFIG: cluster.kubeconfig,
    KUBECACHEDIR: folder.path,
    NODE_COMPILE_CACHE: join(folder.path, 'compiled'),
    NODE_OPTIONS: '--conditions=@trimtab/source',
  };
  inFolder = execa({ cwd: folder.path, env });
});

afterAll(async () => {
  await cluster?.stop();
  for (const { release } of ports) release();
  folder.remove();
});

const path = (version, plural) => `/apis/example.com/${version}/namespaces/default/${plural}`;
const create = (version, kind, name, spec) =>
  cluster.request('POST', path(version, `${kind.toLowerCase()}s`), {
    apiVersion: `example.com/${version}`,
    kind,
    metadata: { name },
    spec,
  });

// It has tsc read the kit's whole source, which costs more than the rest of this file.
const inFullRuns = isFullRun ? it : it.skip;

inFullRuns('the examples pass strict tsc, and mistakes in hooks and conversions do not', async () => {
  expect((await inFolder({ reject: false })`tsc`).stdout).toBe('');
});

it('the example of admission defaults and refuses', async () => {
  const script = codeBlocks(webhooksPage, 'sh')[0]
    .text.replace('9443', ports[0].port)
    .replace(/^node reports.mts$/m, 'exec $&');
  const operator = inFolder({ reject: false })`bash -e -c ${script}`;
  try {
    const wrong = { timeZone: 'Mars/Olympus', template: 'missing' };
    const reasons = 'spec.timeZone: is no time zone; spec.template: names no ConfigMap';
    let attempts = 0;
    await eventually(() => expect(create('v1', 'Report', `wrong-${(attempts += 1)}`, wrong)).rejects.toThrow(reasons), {
      intervalMs: 500,
    });
    expect((await eventually(() => create('v1', 'Report', 'bare', {}))).spec).toEqual({ timeZone: 'UTC' });
  } finally {
    operator.kill();
  }
  expect(await operator).toMatchObject({ exitCode: 0, stderr: '' });
});

it('the example of versions passes its check, and keeps the time zone through an edit in v1', async () => {
  // One process runs both, since loading the kit is most of their cost. A check that fails ends it.
  const operator = inFolder({ reject: false })`node --import ./check.mts operator.mts`;
  const ended = new AbortController();
  void operator.then(({ stderr }) => ended.abort(new Error(stderr)));
  const [printStoredVersions, removeConversion] = codeBlocks(versionsPage, 'sh').map(({ text }) => text);
  try {
    await eventually(() => create('v2', 'Backup', 'a', { schedule: { cron: 'daily', timeZone: 'UTC' } }), {
      intervalMs: 500,
      signal: ended.signal,
    });
    await eventually(() => cluster.request('PATCH', path('v1', 'backups/a'), { spec: { cron: 'hourly' } }));
    expect((await cluster.request('GET', path('v2', 'backups/a'))).spec.schedule).toEqual({
      cron: 'hourly',
      timeZone: 'UTC',
    });
    expect((await inFolder`kubectl get backups.v1.example.com`).stderr).toContain('is deprecated: use v2');
    expect((await inFolder`bash -c ${printStoredVersions}`).stdout).toBe('["v2"]');
  } finally {
    operator.kill();
  }
  expect(await operator).toMatchObject({ exitCode: 0, stderr: '' });
  expect((await inFolder`bash -c ${removeConversion}`).stdout).toContain('patched');
});
