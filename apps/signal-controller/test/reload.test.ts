import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { eventually, kubeconfigToNowhere, startApp, tempFolder } from '@trimtab/testbed';
import { app } from '../src/app.ts';
import { LivePolicy } from '../src/policy/live-policy.ts';
import { alwaysPriority, policyWith, swapMount } from './support/policies.ts';

const endings = [];
afterAll(() => Promise.all(endings.map((end) => end())));

/** Each test has a folder, a replica and metrics of its own, so all run at once. */
async function watching(prepare) {
  const folder = tempFolder('reload');
  const POLICY_DIR = join(folder.path, 'policies');
  const write = (files) =>
    folder.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`policies/${name}`, text])));
  let policies;
  let replica;
  endings.push(async () => {
    await replica?.stop();
    folder.remove();
  });
  prepare({ write, POLICY_DIR });
  const setUp = ({ manager, settings }) => (policies = new LivePolicy(manager, settings));
  const env = { POLICY_DIR, POLICY_TIMEOUT_MS: '30000' };
  await startApp({ ...app, setUp }, { kubeconfig: await kubeconfigToNowhere(folder), env }).then(
    (started) => (replica = started),
  );
  const priority = async () => (await policies.current.decide({ signal: {} })).priority;
  return {
    replica,
    policies,
    write,
    POLICY_DIR,
    priority,
    until: (wanted) => eventually(async () => expect(await priority()).toBe(wanted)),
  };
}

it.concurrent("follows every swap of a ConfigMap's mount, once each", async () => {
  const { replica, policies, POLICY_DIR, until } = await watching(({ POLICY_DIR }) =>
    swapMount(POLICY_DIR, alwaysPriority('P3')),
  );
  for (const priority of ['P2', 'P1', 'P0', 'P3']) {
    swapMount(POLICY_DIR, alwaysPriority(priority));
    await until(priority);
    expect(policies.current.hash).toBe(hash('sha256', alwaysPriority(priority)));
  }
  expect(await replica.metric('signalprocessing_policy_reloads_total')).toBe(4);
});

it.concurrent('keeps the last good policy, says why, and takes the next good one', async () => {
  const { replica, write, POLICY_DIR, priority, until } = await watching(({ write }) =>
    write({ 'policy.rego': alwaysPriority('P1') }),
  );
  const rejected = (reason) =>
    eventually(async () => expect(await replica.metric('signalprocessing_policy_rejected', { reason })).toBe(1));
  write({ 'policy.rego': policyWith({ severity: 'severity := }' }) });
  await rejected('compile_error');
  expect(replica.logs).toContainEqual(
    expect.objectContaining({ level: 50, cause: expect.stringContaining('policy.rego:3') }),
  );
  rmSync(POLICY_DIR, { recursive: true });
  await rejected('unreadable');
  expect(await priority()).toBe('P1');

  write({ 'policy.rego': alwaysPriority('P2') });
  await until('P2');
  expect(await replica.metric('signalprocessing_policy_rejected')).toBe(0);
});

it.concurrent('starts on the default policy, and then joins several files and skips the others', async () => {
  const { write, policies, priority, until } = await watching(({ write }) => write({ 'README.md': 'none yet' }));
  expect(await priority()).toBe('P3');
  const files = {
    'a.rego': policyWith({ priority: 'priority := data.shared.top' }),
    'b.rego': 'package shared\ntop := {"priority": "P0"}',
  };
  write({ ...files, '.a.rego': 'a swap file', 'a_test.rego': 'a test' });
  await until('P0');
  expect(policies.current.hash).toBe(hash('sha256', Object.values(files).join('')));
});

it.concurrent('answers every question during a reload, each by the policy whose hash it has', async () => {
  const { write, policies } = await watching(({ write }) => write({ 'policy.rego': alwaysPriority('P1') }));
  write({ 'policy.rego': alwaysPriority('P2') });
  const seen = new Set();
  const ask = async (policy) => seen.add(`${(await policy.decide({ signal: {} })).priority} ${policy.hash}`);
  await eventually(
    async () => {
      await Promise.all(Array.from({ length: 20 }, () => ask(policies.current).catch((error) => seen.add(error))));
      expect(seen.size).toBeGreaterThan(1);
    },
    { intervalMs: 5 },
  );
  expect([...seen]).toEqual(['P1', 'P2'].map((priority) => `${priority} ${hash('sha256', alwaysPriority(priority))}`));
});

it.concurrent('does not start on a bad policy, or without its folder', async () => {
  await expect(watching(({ write }) => write({ 'policy.rego': 'package' }))).rejects.toThrow(
    /POLICY_DIR: [^]*policy\.rego/,
  );
  await expect(watching(() => undefined)).rejects.toThrow(/POLICY_DIR: ENOENT/);
});
