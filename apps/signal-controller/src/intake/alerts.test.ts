import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { SignalProcessing } from '../api/signal-processing.ts';
import { settingsSchema } from '../settings.ts';
import { alertSchema, episodeOfAlert } from './alerts.ts';

const episodeOf = (labels, env = {}) => episodeOfAlert({ labels }, settingsSchema.parse(env).TARGET_LABELS);
const metrics = {
  namespace: 'monitoring',
  pod: 'prom-kube-state-metrics-1',
  job: 'kube-state-metrics',
  instance: '10.0.0.9:8080',
};

it.each([
  [{ namespace: 'shop', pod: 'a', node: 'n' }, 'Pod shop/a'],
  [{ namespace: 'shop', pod: 'a', deployment: 'web' }, 'Deployment shop/web'],
  [{ namespace: 'shop', job: 'scraper', job_name: 'backup' }, 'Job shop/backup'],
  [{ ...metrics, exported_namespace: 'shop', exported_pod: 'a' }, 'Pod shop/a'],
  [{ ...metrics, node: 'worker' }, 'Node worker'],
  [{ ...metrics, namespace: 'shop' }, 'Namespace shop'],
  [{ namespace: 'monitoring', pod: 'node-exporter-x', instance: 'worker:9100' }, 'Node worker'],
  [{ ...metrics, pod: 'node-exporter-x' }, 'Pod monitoring/node-exporter-x'],
  [{ instance: 'worker', pod: '' }, 'Node worker'],
  [{ alertname: 'Watchdog' }, 'Alert Watchdog'],
])('finds in %j the target %s', (labels, expected) => {
  const { kind, namespace, name } = episodeOf(labels).signal.targetResource;
  expect(`${kind} ${namespace ? `${namespace}/` : ''}${name}`).toBe(expected);
});

it("stops at the first bad value of an alert's labels, and of its annotations", () => {
  const map = { good: 'text', ...Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`bad${index}`, 0])) };
  const { issues } = alertSchema.safeParse({ labels: map, annotations: map }).error;
  expect(issues.map(({ path }) => path.join('.'))).toEqual(['labels.bad0', 'annotations.bad0']);
});

it('follows the precedence of the settings', () => {
  const { signal } = episodeOf(
    { deployment: 'web', rollout: 'canary' },
    { TARGET_LABELS: 'rollout = Rollout, deployment=Deployment,' },
  );
  expect(signal.targetResource).toEqual({ kind: 'Rollout', name: 'canary' });
  expect(() => episodeOf({}, { TARGET_LABELS: 'pod' })).toThrow('label=Kind');
});

it('makes a valid signal of any labels, with an id that does not depend on their order', async () => {
  const name = fc.oneof(
    fc.constantFrom('alertname', 'pod', 'namespace', 'instance', 'severity', '__proto__'),
    fc.string(),
  );
  const labels = fc.dictionary(name, fc.string({ unit: 'binary', maxLength: 600, size: 'max' }), { maxKeys: 6 });
  const rest = { fingerprint: 'a'.repeat(64), targetType: 'kubernetes', receivedTime: '' };
  await fc.assert(
    fc.property(labels, (given) => {
      const { id, signal } = episodeOf(given);
      SignalProcessing.spec.parse({ remediationRequestRef: { name: id }, signal: { ...signal, ...rest } });
      expect(episodeOf(Object.fromEntries(Object.entries(given).reverse())).id).toBe(id);
    }),
    { seed: 8 },
  );
});
