import { expect, it } from '@jest/globals';
import { hostSettings, readSettings } from './settings.ts';
import { telemetrySettings } from './telemetry.ts';
import { wildcardAddress } from './wildcard-address.ts';

const allSettings = hostSettings.extend(telemetrySettings.shape);

it('an empty variable is an unset one', () => {
  expect(readSettings(hostSettings, { PORT: '', REDIS_URL: '', POD_NAME: 'pod' })).toEqual({
    POD_NAMESPACE: 'trimtab-system',
    POD_NAME: 'pod',
    HOST: wildcardAddress(),
    PORT: 8081,
    SCALING: 'leader',
    LOG_LEVEL: 'info',
  });
});

it.each([
  ['IPv6 alone', { lo: ['IPv4', 'IPv6'], eth0: ['IPv6'] }, '::'],
  ['both families', { lo: ['IPv4', 'IPv6'], eth0: ['IPv4', 'IPv6'] }, '::'],
  ['IPv6 switched off', { lo: ['IPv4'], eth0: ['IPv4'] }, '0.0.0.0'],
])('the default HOST suits a pod with %s', (_, families, host) => {
  const interfaces = Object.entries(families).map(([name, each]) => [name, each.map((family) => ({ family }))]);
  expect(wildcardAddress(Object.fromEntries(interfaces))).toBe(host);
});

it('case and the line end of a value from a Secret make no difference', () => {
  const typed = { LOG_LEVEL: 'DEBUG', SCALING: 'Shard ', PORT: '90\n', REDIS_URL: 'redis://:a@host\n' };
  const clean = { LOG_LEVEL: 'debug', SCALING: 'shard', PORT: 90, REDIS_URL: 'redis://:a@host' };
  expect(readSettings(hostSettings, typed)).toMatchObject(clean);
});

it('a password stays as it is', () => {
  expect(readSettings(hostSettings, { REDIS_PASSWORD: ' pass ' }).REDIS_PASSWORD).toBe(' pass ');
});

it.each([
  ['PORT', 'tcp://10.0.0.1:80'],
  ['PORT', '70000'],
  ['POD_NAMESPACE', 'My Team'],
  ['REDIS_URL', 'host:6379'],
  ['REDIS_URL', 'http://:hunter2@host'],
  ['REDIS_SENTINEL_ADDRESSES', 'fd00::1:26379'],
  ['SCALING', 'sharded'],
  ['LOG_LEVEL', 'verbose'],
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'collector:4318'],
  ['OTEL_EXPORTER_OTLP_PROTOCOL', 'grpc'],
  ['OTEL_TRACES_SAMPLER_ARG', '50'],
])('%s=%s is refused by name, and not quoted', (name, value) => {
  const read = () => readSettings(allSettings, { [name]: value });
  expect(read).toThrow(`Bad setting. ${name}: `);
  expect(read).not.toThrow(value);
});
