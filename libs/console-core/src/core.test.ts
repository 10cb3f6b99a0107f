import { execFileSync } from 'node:child_process';
import { parseEnv } from 'node:util';
import { expect, it } from '@jest/globals';
import {
  copyOf,
  deletionNotice,
  labelsFor,
  lagOf,
  managerOf,
  manifestAfter,
  rotation,
  switchOver,
  toDotenv,
} from './index.ts';

it.each([
  [
    {
      labels: { 'helm.toolkit.fluxcd.io/name': 'dns', 'helm.toolkit.fluxcd.io/namespace': 'infra' },
      annotations: { 'meta.helm.sh/release-name': 'dns' },
    },
    'Flux (HelmRelease infra/dns)',
  ],
  [
    { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:apps/Deployment:web/shop' } },
    'Argo CD (Application shop)',
  ],
  [{ labels: { 'app.kubernetes.io/instance': 'shop' }, managedFields: [{ manager: 'argocd-controller' }] }, 'Argo CD'],
  [{ annotations: { 'meta.helm.sh/release-name': 'shop' } }, 'Helm (release shop)'],
  [{ labels: { 'app.kubernetes.io/instance': 'shop' }, managedFields: [{ manager: 'kubectl' }] }, undefined],
])('names the manager of %j', (metadata, manager) => {
  expect(managerOf({ metadata })).toBe(manager);
});

it('writes a .env file that a shell and Node read alike', () => {
  const variables = { PLAIN: 'https://a.test/b', ODD: 'postgres://u:$p w#"\\@h/db?a=1&b=`2`' };
  const file = toDotenv(variables);
  expect({ ...parseEnv(file) }).toEqual(variables);
  expect(execFileSync('sh', ['-c', `${file}printf %s "$ODD"`], { encoding: 'utf8' })).toBe(variables.ODD);
  expect(() => toDotenv({ KEY: "it's" })).toThrow('KEY holds a single quote');
});

it('rotates past a counter that the manifest has lost', () => {
  expect(rotation({ spec: {}, status: { rotations: { apiKeys: 3 } } }, 'apiKeys')).toEqual({
    keys: { rotate: { apiKeys: 4 } },
  });
});

it("gives a copy its source's class and room, and nothing that would reach the outside", () => {
  const spec = {
    className: 'large',
    database: { replicas: 3, volume: { size: '50Gi' } },
    ingress: { apiHost: 'shop.test' },
  };
  const copy = copyOf(
    { kind: 'SupabaseProject', metadata: { namespace: 'team', name: 'shop' }, spec },
    { name: 'copy' },
  );
  expect(copy.spec).toEqual({
    className: 'large',
    cloneFrom: { project: 'shop' },
    database: { volume: { size: '50Gi' } },
  });
});

it('shows an edit as the API server will merge it, with the marks that people set', () => {
  const annotations = { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' };
  const object = {
    metadata: { name: 'shop', uid: 'u', labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' }, annotations },
    spec: { paused: true, database: { replicas: 2, synchronous: false } },
  };
  const patch = {
    paused: null,
    database: { replicas: 3, synchronous: undefined, promote: { member: 1, force: null } },
  };
  expect(manifestAfter(object, patch)).toEqual({
    metadata: { name: 'shop', annotations },
    spec: { database: { replicas: 3, synchronous: false, promote: { member: 1 } } },
  });
});

it('finds labels that satisfy a selector with expressions', () => {
  const matchExpressions = [
    { key: 'tier', operator: 'In', values: ['public'] },
    { key: 'draft', operator: 'DoesNotExist' },
  ];
  expect(
    labelsFor({ spec: { recordsFrom: [{ selector: { matchExpressions, matchLabels: { zone: 'a' } } }] } }),
  ).toEqual({ tier: 'public', zone: 'a' });
  expect(labelsFor({ spec: {} })).toBeUndefined();
});

it.each([
  ['{"xlog_location":900}', 100],
  ['{"xlog_location":1100}', 0],
  ['{"xlog_location":"1"}', undefined],
  ['not JSON', undefined],
])('reckons the lag of a replica that says %s', (status, lag) => {
  const members = [
    { name: 'db-0', role: 'primary' },
    { name: 'db-1', role: 'replica' },
  ];
  const pods = ['{"xlog_location":1000}', status].map((each, index) => ({
    metadata: { name: `db-${index}-0`, annotations: { status: each } },
  }));
  expect(lagOf(members[1], { status: { database: { members } } }, pods)).toBe(lag);
});

it('promises no last backup where the class has switched that off', () => {
  expect(deletionNotice({ spec: {} })).toContain('A last backup is taken');
  expect(deletionNotice({ spec: {}, status: { backup: { finalBackup: false } } })).toContain('No last backup');
});

it('leaves no switchover in a spec that the operator refuses', async () => {
  const conditions = [
    { type: 'Ready', status: 'False', message: 'Too large.' },
    { type: 'Stalled', reason: 'LimitExceeded' },
  ];
  const refused = { metadata: {}, spec: {}, status: { conditions } };
  await expect(switchOver({}, refused, { name: 'db-1' })).rejects.toThrow('until this is mended: Too large.');
});
