import { describe, expect, it } from '@jest/globals';
import { soaRecord } from '../../test/soa-record.ts';
import { ALLOW_ZONE_NAMESPACES } from '../api/group.ts';
import { place } from './placement.ts';

const everything = [{ selector: {} }];

function metadataOf(key, more) {
  const [namespace, name] = key.split('/');
  return { namespace, name, uid: key, creationTimestamp: '2026', ...more };
}

const zone = (key, spec, metadata, status) => ({
  metadata: metadataOf(key, metadata),
  spec: { zoneName: 'z.test', soaRecord, ...spec },
  status,
});
const instance = (key, spec = {}, allowed = '') => ({
  metadata: metadataOf(key, { annotations: { [ALLOW_ZONE_NAMESPACES]: allowed } }),
  spec,
});

/** For each zone: where it is served, then where it is leaving, then why it is refused. */
function outcome(zones, instances, mustList = false) {
  return [...place(zones, instances, () => false, mustList).zones.values()].map(({ assigned, leaving, refusals }) => [
    ...assigned.map(({ metadata }) => metadata.uid),
    ...leaving.map(({ metadata }) => `leaving ${metadata.uid}`),
    ...refusals.map(({ reason }) => reason),
  ]);
}

describe('placement', () => {
  it.each([
    [{}, false, ['a/own', 'b/shared', 'c/eager']],
    [{}, true, ['a/own']],
    [{ instanceNamespaces: ['b'] }, false, ['a/own', 'b/shared']],
    [{ instanceNamespaces: ['*'] }, true, ['a/own', 'b/shared', 'c/eager']],
    [{ instances: [{ namespace: 'c', name: 'eager' }] }, true, ['c/eager']],
    [{ bind9InstancesFrom: undefined, instanceNamespaces: [] }, false, ['InstanceNotAccepted']],
  ])('takes only the instances that %j accepts, where a list is required: %s', (spec, mustList, expected) => {
    const instances = [
      instance('a/own'),
      instance('b/shared', {}, '*'),
      instance('c/eager', { zonesFrom: everything }, '*'),
    ];
    expect(outcome([zone('a/z', { bind9InstancesFrom: everything, ...spec })], instances, mustList)).toEqual([
      expected,
    ]);
  });

  it('unites the deprecated references, of which clusterRef stays in its namespace', () => {
    const instances = [
      instance('a/own', { clusterRef: 'c' }),
      instance('b/namesake', { clusterRef: 'c' }, '*'),
      instance('b/provided', { clusterRef: 'p' }, 'a'),
      instance('a/eager', { zonesFrom: everything }),
    ];
    expect(outcome([zone('a/z', { clusterRef: 'c', clusterProviderRef: 'p' })], instances)).toEqual([
      ['a/own', 'b/provided'],
    ]);
  });

  it.each([
    [{ instances: [{ namespace: 'b', name: 'i' }] }, ['NamespaceNotAllowed']],
    [{ bind9InstancesFrom: everything }, ['NamespaceNotAllowed']],
    [{ clusterProviderRef: 'p' }, ['NamespaceNotAllowed']],
    [{}, []],
  ])('crosses namespaces only where the instance allows it: %j', (spec, refusals) => {
    const allowing = (allowed) =>
      outcome([zone('a/z', spec)], [instance('b/i', { clusterRef: 'p', zonesFrom: everything }, allowed)]);
    expect(['aa,c', 'c, a', '*'].map(allowing)).toEqual([[refusals], [['b/i']], [['b/i']]]);
  });

  it('lets two instances serve one name from different zones', () => {
    const zones = [zone('a/inner', { instances: [{ name: 'i' }] }), zone('a/outer', { instances: [{ name: 'j' }] })];
    expect(outcome(zones, [instance('a/i'), instance('a/j')])).toEqual([['a/i'], ['a/j']]);
  });

  it('gives a contested name to the older zone, then to the lower name', () => {
    const zones = [
      zone('a/1', {}),
      zone('a/3', { zoneName: 'Z.Test.' }, { creationTimestamp: '2025' }),
      zone('a/2', {}, { creationTimestamp: '2025' }),
    ];
    expect(outcome(zones, [instance('a/i', { zonesFrom: everything })])).toEqual([
      ['DuplicateZone'],
      ['DuplicateZone'],
      ['a/i'],
    ]);
  });

  it("asks for a delegation only under another namespace's zone", () => {
    const zones = [
      zone('a/parent', {}),
      zone('a/own', { zoneName: 'own.z.test' }),
      zone('b/deep', { zoneName: 'x.y.z.test' }),
    ];
    expect(outcome(zones, [instance('a/i', { zonesFrom: everything }, '*')])).toEqual([
      ['a/i'],
      ['a/i'],
      ['NotDelegated'],
    ]);
  });

  it("lets no new parent evict another namespace's zone, but lets a parent in service withdraw its delegation", () => {
    const inService = (zoneName) => ({ servedBy: [{ namespace: 'a', name: 'i' }], publishedApex: { zoneName } });
    const child = zone('b/child', { zoneName: 'shop.z.test' }, {}, inService('shop.z.test'));
    const under = (status) =>
      outcome([zone('a/parent', {}, {}, status), child], [instance('a/i', { zonesFrom: everything }, '*')]);
    expect(under(undefined)).toEqual([['NotDelegated'], ['a/i']]);
    expect(under(inService('renamed.test'))).toEqual([['NotDelegated'], ['a/i']]);
    expect(under(inService('z.test'))).toEqual([['a/i'], ['NotDelegated']]);
  });

  it('keeps a zone where it was served, unless that instance has withdrawn its leave', () => {
    const servedBy = [
      { namespace: 'a', name: 'old' },
      { namespace: 'b', name: 'closed' },
    ];
    const moving = zone('a/z', { instances: [{ name: 'new' }] }, {}, { servedBy });
    expect(
      outcome(
        [moving],
        ['a/new', 'a/old', 'b/closed'].map((key) => instance(key)),
      ),
    ).toEqual([['a/new', 'leaving a/old']]);
  });
});
