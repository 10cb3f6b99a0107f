import { expect, it } from '@jest/globals';
import { parametersFinding } from './conditions.ts';
import { memoryParameters, sortParameters } from './parameters.ts';

it.each([
  ['fsync', 'off', 'is reserved'],
  ['Archive_Command', 'true', 'is reserved'],
  ['include', '/etc/passwd', 'is reserved'],
  ['ssl_key_file', 'key', 'is reserved'],
  ['work_mem = 1MB\nfsync', 'off', 'is no name'],
  ['work-mem', '1MB', 'is no name'],
  ['work_mem', "1MB'\nfsync = 'off", 'line break'],
])('refuses the parameter %j, and keeps its siblings', (name, value, reason) => {
  const { wanted, refused } = sortParameters({
    [name]: value,
    ssl_min_protocol_version: 'TLSv1.3',
    'cron.timezone': 'UTC',
  });
  expect(refused).toEqual({ [name.toLowerCase()]: expect.stringContaining(reason) });
  expect(Object.keys(wanted.values)).toEqual(['cron.timezone', 'ssl_min_protocol_version']);
});

it('takes two spellings of a name for one parameter', () => {
  expect(sortParameters({ TimeZone: 'UTC', timezone: 'CET' }).refused).toEqual({
    timezone: expect.stringContaining('twice'),
  });
  expect(sortParameters({ b: 1, A: 'x' }).wanted).toEqual(sortParameters({ a: 'x', b: '1' }).wanted);
});

it.each([
  [undefined, undefined],
  [{ requests: { memory: '256Mi' } }, undefined],
  [{ limits: { memory: '256Mi' } }, '64MB'],
  [{ requests: { memory: '4Gi' } }, '1024MB'],
  [{ requests: { memory: '1Gi' }, limits: { memory: 8_589_934_592 } }, '2048MB'],
])('gives the resources %j the shared buffers %s', (resources, buffers) => {
  expect(memoryParameters(resources).shared_buffers).toBe(buffers);
});

it('believes only reports about the current parameters', () => {
  const sorted = sortParameters({ work_mem: '1MB' });
  const { revision } = sorted.wanted;
  const reasonFor = (...all) =>
    parametersFinding(
      sorted,
      all.map((own) => ({ parameters: { revision, refused: {}, pending: [], ...own } })),
    ).reason;
  expect(reasonFor()).toBe('Applying');
  expect(reasonFor({}, { revision: 'earlier', refused: { work_mem: 'bad' } })).toBe('Applying');
  expect(reasonFor({}, { pending: ['work_mem'] })).toBe('Restarting');
  expect(reasonFor({}, { refused: { work_mem: 'bad' } })).toBe('ParameterRefused');
  expect(reasonFor({}, { refused: { never_asked_for: 'bad' } })).toBe('Applied');
});
