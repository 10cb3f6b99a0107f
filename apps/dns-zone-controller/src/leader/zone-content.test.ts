import { expect, it } from '@jest/globals';
import { soaRecord } from '../../test/soa-record.ts';
import { recordId } from '../api/records.ts';
import { apexOf } from '../objects/selection.ts';
import { ZoneContent } from './zone-content.ts';

const zone = { metadata: { namespace: 'n' }, spec: { zoneName: 'z.test', soaRecord, recordsFrom: [{ selector: {} }] } };
const text = (name, spec) => ({
  kind: 'TXTRecord',
  metadata: { namespace: 'n', name, creationTimestamp: '2026' },
  spec,
});

it('leaves out records that were stored under a looser CRD, and publishes the rest', () => {
  const records = [
    text('empty', { name: 'a', text: [] }),
    text('nameless', { text: ['x'] }),
    text('good', { name: 'b', text: ['x'] }),
  ];
  const source = { all: () => records, get: (id) => records.find((record) => recordId(record) === id) };
  const content = new ZoneContent(zone, apexOf(zone).apex, source);
  content.compile(zone, apexOf(zone).apex, source);

  // The NS and the good record.
  expect([...content.compiler.records()]).toHaveLength(2);
  content.judge(1, 0);
  expect(records.map((record) => content.verdictOn(record).fault?.message.split(':')[0])).toEqual([
    'spec.text',
    'spec.name',
    undefined,
  ]);
});
