import { describe, expect, it } from '@jest/globals';
import { fieldsDigest, fulfils } from './drift.ts';

describe('a live object fulfils its manifest', () => {
  it.each([
    ['with defaults added', { spec: { a: 1, defaulted: 2 } }, { spec: { a: 1 } }],
    ['with defaults inside list items', { ports: [{ port: 1, protocol: 'TCP' }] }, { ports: [{ port: 1 }] }],
    ['with empty values left out', {}, { args: [], value: '', resources: { limits: {} }, annotations: {} }],
    ['with an empty node selector left out', {}, { nodeSelector: {} }],
    [
      'with quantities rewritten',
      { limits: { cpu: '500m', memory: '1Gi' } },
      { limits: { cpu: 0.5, memory: '1024Mi' } },
    ],
    ['with an exponent rewritten', { requests: { storage: '1k' } }, { requests: { storage: '1e3' } }],
    ['with the empty parts of a selector left out', { podSelector: {} }, { podSelector: { matchLabels: {} } }],
  ])('%s', (_, live, wanted) => {
    expect(fulfils(live, wanted)).toBe(true);
  });

  it.each([
    ['a changed value', { spec: { a: 2 } }, { spec: { a: 1 } }],
    ['a missing zero', { spec: {} }, { spec: { replicas: 0 } }],
    ['an added list item', { args: ['a', 'b'] }, { args: ['a'] }],
    ['a reordered list', { args: ['b', 'a'] }, { args: ['a', 'b'] }],
    ['a removed rule that admits all', { spec: {} }, { spec: { ingress: [{}] } }],
    ['a removed selector that selects all', { peer: {} }, { peer: { namespaceSelector: {} } }],
    ['a label added to a selector', { selector: { app: 'a', more: 'b' } }, { selector: { app: 'a' } }],
    ['an empty label added to a selector', { podSelector: { matchLabels: { a: '' } } }, { podSelector: {} }],
    ['another quantity', { limits: { memory: '1G' } }, { limits: { memory: '1Gi' } }],
    ['words where a quantity may be', { limits: { a: '1x' } }, { limits: { a: '1y' } }],
    ['data that only looks like a quantity', { data: { limits: '1000m' } }, { data: { limits: '1' } }],
    ['a removed empty entry', { data: {} }, { data: { flag: '' } }],
  ])('but not with %s', (_, live, wanted) => {
    expect(fulfils(live, wanted)).toBe(false);
  });
});

describe('the digest of fields', () => {
  it('changes when a field is dropped', () => {
    expect(fieldsDigest({ data: { a: '1' } })).not.toBe(fieldsDigest({ data: { a: '1', b: '2' } }));
  });

  it('tells nothing about values or order', () => {
    expect(fieldsDigest({ data: { a: 'secret', b: '' } })).toBe(fieldsDigest({ data: { b: 'x', a: 'y' } }));
  });
});
