// Alerts that are sent until they are taken, and now and then sent again, as Alertmanager does.
import assert from 'node:assert/strict';
import { chartNamespace } from '@trimtab/local-cluster';
import { assertReady, Collection, patiently, readSecret, type Reported } from './cluster.ts';
import type { Dice } from './dice.ts';
import type { Workload } from './workload.ts';

type Signal = Reported & { spec: { signal: { name: string } } };

const webhook = `http://trimtab-signal-controller.${chartNamespace}.svc:8092/api/v1/signals/alertmanager`;

export function signalsWorkload(dice: Dice): Workload {
  const signals = new Collection<Signal>('kubernaut.ai/v1alpha1', 'SignalProcessing', chartNamespace);
  const startsAt = new Date().toISOString();
  /** A fixed number, so that the controller's cache stops growing and its memory can be judged. */
  const names = Array.from({ length: 150 }, (_, index) => `Soak${index}`);
  const sent = new Set<string>();
  let [token, nextNumber] = ['', names.length];

  async function send(alertname: string): Promise<void> {
    const labels = { alertname, severity: 'warning', namespace: 'vault', deployment: 'vault' };
    await patiently(async () => {
      const response = await fetch(webhook, {
        method: 'POST',
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify({ alerts: [{ labels, startsAt }] }),
        signal: AbortSignal.timeout(60_000),
      });
      assert.equal(response.status, 200, await response.text());
    });
    sent.add(alertname);
  }

  const ours = async (): Promise<Signal[]> =>
    (await signals.list()).filter(({ spec }) => spec.signal.name.startsWith('Soak'));

  async function remove(name: string): Promise<void> {
    const found = (await ours()).filter(({ spec }) => spec.signal.name === name);
    assert.equal(found.length, Number(sent.delete(name)), `The alert ${name} has ${found.length} signals.`);
    for (const { metadata } of found) await signals.remove(metadata.name);
    // A replica whose cache still has the signal would rightly take this alert for a repeat.
    names[names.indexOf(name)] = `Soak${nextNumber++}`;
  }

  return {
    pauseMs: 1500,
    moves: {
      'send an alert': [4, () => send(dice.pick(names))],
      'delete a signal': [1, () => remove(dice.pick(names))],
    },
    async setUp() {
      token = (await readSecret(chartNamespace, 'trimtab-signal-controller-webhook')).token ?? '';
    },
    async verify() {
      const found = await ours();
      assert.deepEqual(found.map(({ spec }) => spec.signal.name).sort(), [...sent].sort());
      found.forEach(assertReady);
      return `${sent.size} alerts, each with one completed signal`;
    },
    async tearDown() {
      await Promise.all((await ours()).map(({ metadata }) => signals.remove(metadata.name)));
    },
  };
}
