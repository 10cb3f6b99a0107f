import { expect, test } from '@jest/globals';
import { causeIn } from './event-causes.ts';
import { whyNotReady } from './workloads.ts';

const event = (second: number, reason: string, message: string) =>
  ({ metadata: { name: 'event', creationTimestamp: `2027-01-01T00:00:0${second}Z` }, reason, message }) as never;

test('attempts that fail alike give one cause', () => {
  const attempt = (id: string, port: number, time: string) =>
    `no capacity at ${time}, request id ${id}, read tcp 127.0.0.1:${port}->127.0.0.2:443, "https://s.test/v?sig=${port}"`;
  const first = event(
    1,
    'ProvisioningFailed',
    attempt('0b1c9f6e-1111-4222-8333-123456789abc', 40_001, '2027-01-01T00:00:01Z'),
  );
  const later = attempt('7d2e8a5f-4444-4555-9666-cba987654321', 51_234, '2027-01-01T00:07:00.5Z');
  const second = event(2, 'ProvisioningFailed', `(combined from similar events): ${later}`);
  expect(causeIn([first])).toContain('no capacity');
  expect(causeIn([second, first])).toBe(causeIn([first]));
});

test('the failure that began last is the cause, and a wait for the provisioner only if nothing failed', () => {
  const waiting = event(3, 'ExternalProvisioning', 'Waiting for a volume');
  expect(causeIn([event(2, 'ProvisioningFailed', 'quota'), waiting, event(1, 'ProvisioningFailed', 'zone')])).toBe(
    'quota',
  );
  expect(causeIn([waiting])).toBe('Waiting for a volume');
});

test.each([
  ['0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims. not found', ''],
  [
    '0/1 nodes are available: 1 Insufficient memory. preemption: 0/1 nodes are available: 1 No preemption victims found for incoming pod.',
    ': 0/1 nodes are available: 1 Insufficient memory',
  ],
])('of "%s", an unbound claim quotes only what tells something', (message, quoted) => {
  const pod = { metadata: {}, status: { conditions: [{ type: 'PodScheduled', status: 'False', message }] } };
  const claim = { metadata: { name: 'db-0' }, spec: { storageClassName: 'fast' } };
  expect(whyNotReady([pod as never], [claim as never])!.message).toBe(
    `PersistentVolumeClaim db-0 of storage class fast is not bound${quoted}`,
  );
});
