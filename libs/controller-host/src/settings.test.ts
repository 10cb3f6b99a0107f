import { expect, it } from '@jest/globals';
import { hostSettings, readSettings } from './settings.ts';
import { telemetrySettings } from './telemetry.ts';

const allSettings = hostSettings.extend(telemetrySettings.shape);

it('an empty variable is an unset one', () => {
  expect(readSettings(hostSettings, { PORT: '', REDIS_URL: '', POD_NAME: 'pod' })).toEqual({
    POD_NAMESPACE: 'trimtab-system',
    POD_NAME: 'pod',
    HOST: '0.0.0.0',
    PORT: 8081,
    SCALING: 'leader',
    LOG_LEVEL: 'info',
  });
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
