import { Group, Text } from '@mantine/core';
import {
  ARecord,
  fullName,
  generatorOf,
  labelsFor,
  managerOf,
  recordKinds,
  typeOf,
  valuesOf,
} from '@trimtab/console-core';
import type { Access, DnsRecord, DNSZone, RecordManifest } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { DialogAction } from '../components/action.tsx';
import { DataTable } from '../components/data-table.tsx';
import { DeleteForm } from '../components/form.tsx';
import { Callout, Loaded } from '../components/notices.tsx';
import { gravityOf, StateCell } from '../components/state.tsx';
import { accessTo, accessToObject } from '../server/access.ts';
import { OtherZones } from './other-zones.tsx';
import { RecordForm } from './record-form.tsx';
import { useZoneRecords } from './zone-records.ts';

const sourceOf = (record: DnsRecord): string => generatorOf(record) ?? managerOf(record) ?? 'Added directly';

/** A zone may have 100,000 records, and a change to one leaves the others' objects as they are. */
const texts = new WeakMap<DnsRecord, string>();

function textOf(record: DnsRecord): string {
  const known = texts.get(record);
  if (known) return known;
  const { spec, status, metadata } = record;
  // Those that fail come first, but one that is only new stays where its name belongs.
  const words = [Number(gravityOf(record) > 0), spec.name, typeOf(record), ...valuesOf(record), sourceOf(record)];
  const text = [...words, `${spec.name}.${status?.zone ?? ''}`, metadata.name].join(' ');
  texts.set(record, text);
  return text;
}

export const recordColumns: Record<string, (record: Pick<RecordManifest, 'kind' | 'spec'>) => ReactNode> = {
  Name: ({ spec }) => <b>{spec.name}</b>,
  Type: (record) => <span style={{ whiteSpace: 'nowrap' }}>{typeOf(record)}</span>,
  Value: (record) => (
    <Text className="message" size="xs" ff="monospace" lineClamp={6}>
      {valuesOf(record).join('\n')}
    </Text>
  ),
  TTL: ({ spec }) => <span style={{ whiteSpace: 'nowrap' }}>{spec.ttl ?? 'Default'}</span>,
};

/** Each type of record is a kind of its own, and a Role may allow only some. */
export function accessToAddRecords(namespace: string | undefined): [Access, ...Access[]] {
  return [accessTo('create', ARecord, namespace), ...recordKinds.map((kind) => accessTo('create', kind, namespace))];
}

interface RecordProps {
  record: DnsRecord;
  zone: DNSZone;
  records: readonly DnsRecord[];
}

function RecordActions({ record, zone, records }: RecordProps): ReactNode {
  const [name, generator] = [fullName(record.spec.name, zone), generatorOf(record)];
  const common = {
    subject: `${typeOf(record)} ${name}`,
    size: 'compact-sm',
    unless: generator && `The controller keeps this record. Change its source: ${generator}.`,
  } as const;
  return (
    <Group gap={4} wrap="nowrap">
      <DialogAction label="Edit" {...common} needs={accessToObject('patch', record)}>
        <RecordForm zone={zone} records={records} record={record} />
      </DialogAction>
      <DialogAction label="Delete" {...common} needs={accessToObject('delete', record)}>
        <DeleteForm object={record} name={name}>
          <OtherZones zone={zone} labels={record.metadata.labels} />
          <div>The servers stop answering with {valuesOf(record).join(', ')}.</div>
        </DeleteForm>
      </DialogAction>
    </Group>
  );
}

export function Records({ zone }: { zone: DNSZone }): ReactNode {
  const watched = useZoneRecords(zone);
  return (
    <Loaded watched={watched} what="the records">
      {(records) => (
        <>
          <Group justify="end">
            <DialogAction
              label="Add a record"
              variant="filled"
              needs={accessToAddRecords(zone.metadata.namespace)}
              unless={!labelsFor(zone) && 'This zone selects no records. Give it a spec.recordsFrom first.'}
            >
              <RecordForm zone={zone} records={records} />
            </DialogAction>
          </Group>
          {watched.hiddenKinds.length > 0 && (
            <Callout title="The table is not complete" colour="yellow">
              You may not see these kinds of record: {watched.hiddenKinds.join(', ')}.
            </Callout>
          )}
          <DataTable<DnsRecord>
            label="Records"
            rows={records}
            keyOf={({ metadata }) => metadata.uid}
            textOf={textOf}
            empty="The zone has only its SOA and its name servers."
            columns={{
              ...recordColumns,
              Source: sourceOf,
              State: (record) => <StateCell object={record} />,
              Actions: (record) => <RecordActions record={record} zone={zone} records={records} />,
            }}
          />
        </>
      )}
    </Loaded>
  );
}
