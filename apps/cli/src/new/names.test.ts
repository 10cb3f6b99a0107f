import { expect, it } from '@jest/globals';
import { operatorNames } from './names.ts';

it.each([
  ['cache-operator', 'Cache', 'caches'],
  ['s3-bucket-controller', 'S3Bucket', 's3buckets'],
  ['policy', 'Policy', 'policies'],
  ['gateway', 'Gateway', 'gateways'],
  ['address', 'Address', 'addresses'],
  ['operator', 'Operator', 'operators'],
])('%s has the kind %s', (name, kind, plural) => {
  expect(operatorNames(name, {})).toEqual({ name, group: 'example.com', kind, plural });
});

it('keeps what is given', () => {
  const given = { group: 'db.acme.io', kind: 'Index', plural: 'indices' };
  expect(operatorNames('search', given)).toEqual({ name: 'search', ...given });
});

it.each([
  ...['', 'MyOperator', 'my_operator', '../up', 'a/b', '@acme/op', '1st', 'end-', "it's", 'a\nb', 'été'].map((name) => [
    name,
    {},
    'must be lower-case letters',
  ]),
  ['a'.repeat(57), {}, 'is longer than 56 characters'],
  ['kube', {}, 'kube-system'],
  ['null', {}, 'The name "null" is not read as text in YAML.'],
  ['no-operator', {}, 'The kind "No" is not read as text in YAML. Give another with --kind.'],
  ['ye', {}, 'Give another with --plural.'],
  ['a', { group: 'acme' }, 'with a dot'],
  ['a', { group: 'acme.io/v1' }, 'no version'],
  ['a', { group: '1.5' }, 'a domain name'],
  ['a', { group: 'apps.k8s.io' }, 'reserved'],
  ['a', { kind: 'cache' }, 'start with a capital'],
  ['a', { plural: 'Caches' }, 'The plural "Caches" must be lower-case'],
])('refuses %j with %j', (name, given, message) => {
  expect(() => operatorNames(name, given)).toThrow(message);
});
