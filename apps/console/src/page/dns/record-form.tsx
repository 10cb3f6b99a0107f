import { Autocomplete, SimpleGrid, Text, Textarea, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import {
  create,
  domainOf,
  edit,
  fullName,
  generatorOf,
  labelsFor,
  manifestAfter,
  shortKind,
  typeOf,
  valuesOf,
} from '@trimtab/console-core';
import type { DnsRecord, DNSZone, RecordCheck, RecordFields, RecordManifest } from '@trimtab/console-core';
import { useState, type ReactNode } from 'react';
import { useFields } from '../components/fields.ts';
import { Form } from '../components/form.tsx';
import { Preformatted } from '../components/values.tsx';
import { call, cluster } from '../server/calls.ts';
import { OtherZones } from './other-zones.tsx';

interface RecordFormProps {
  zone: DNSZone;
  records: readonly DnsRecord[];
  /** Unset for a new one. */
  record?: DnsRecord;
}

/** The usual types, each with a value to go by. Any other can be typed. */
const examples = new Map(
  Object.entries({
    A: '192.0.2.1',
    AAAA: '2001:db8::1',
    CAA: '0 issue "letsencrypt.org"',
    CNAME: 'app.example.com',
    HTTPS: '1 . alpn="h2,h3"',
    MX: '10 mail.example.com',
    NS: 'ns1.example.com',
    PTR: 'host.example.com',
    SRV: '10 5 443 app.example.com',
    TXT: 'v=spf1 -all',
  }),
);

function fieldsOf(record: DnsRecord | undefined): RecordFields {
  if (!record) return { name: '', type: 'A', values: '', ttl: '' };
  return {
    name: record.spec.name,
    type: typeOf(record),
    values: valuesOf(record).join('\n'),
    ttl: String(record.spec.ttl ?? ''),
  };
}

/** The patch names every field, so that a change to any of them by someone else is noticed. */
function replacing(before: object | undefined, { spec }: RecordManifest): object {
  return { ...Object.fromEntries(['ttl', ...Object.keys(before ?? {})].map((field) => [field, null])), ...spec };
}

export function RecordForm({ zone, records, record }: RecordFormProps): ReactNode {
  const [fields, bind, setFields] = useFields(fieldsOf(record));
  const [seen, setSeen] = useState(record);
  const [settled] = useDebouncedValue(fields, 200);

  function draftOf(typed: RecordFields): object {
    const name = fullName(typed.name, zone);
    const neighbours = records
      .filter(
        (other) =>
          other.metadata.uid !== record?.metadata.uid &&
          fullName(other.spec.name, zone) === name &&
          !generatorOf(other),
      )
      .map((other) => ({ kind: shortKind(other), name: other.metadata.name, spec: other.spec }));
    return {
      zone: zone.status?.publishedApex ?? zone.spec,
      fields: typed,
      kind: record && shortKind(record),
      neighbours,
    };
  }
  const check = (draft: object): Promise<RecordCheck> => call('POST', 'dns/record', {}, draft);
  const draft = draftOf(settled);
  const { data } = useQuery({
    queryKey: ['record', draft],
    queryFn: () => check(draft),
    placeholderData: keepPreviousData,
  });

  const placed = (manifest: RecordManifest): RecordManifest => ({
    ...manifest,
    metadata: { ...manifest.metadata, namespace: zone.metadata.namespace, labels: labelsFor(zone) },
  });
  // What is shown may be about the text of a moment ago, so what is saved is checked once more.
  async function submit(): Promise<unknown> {
    const { problems, result } = await check(draftOf(fields));
    if (!result) throw new Error(Object.values(problems).join('; ') || 'Give the record a value.');
    return seen ? edit(cluster, seen, replacing(seen.spec, result.manifest)) : create(cluster, placed(result.manifest));
  }
  // A field that was not touched here takes the other's value.
  function rebase(current: DnsRecord): void {
    const before = fieldsOf(seen);
    const touched = Object.entries(fields).filter(([name, text]) => text !== before[name as keyof RecordFields]);
    setFields({ ...fieldsOf(current), ...Object.fromEntries(touched) });
    setSeen(current);
  }
  const { problems = {}, result } = data ?? {};
  return (
    <Form
      submitLabel="Save the record"
      changes={record}
      onRebase={(current) => rebase(current as DnsRecord)}
      onSubmit={submit}
      problems={{ 'spec.name': undefined, 'spec.type': undefined, 'spec.ttl': undefined, spec: undefined }}
      manifests={
        result && [seen ? manifestAfter(seen, replacing(seen.spec, result.manifest)) : placed(result.manifest)]
      }
    >
      {(refusals) => (
        <>
          <OtherZones zone={zone} labels={record ? record.metadata.labels : labelsFor(zone)} />
          <SimpleGrid cols={{ base: 1, xs: 3 }}>
            <TextInput
              label="Name"
              description={`In ${domainOf(zone)}. Its apex is @`}
              required
              data-autofocus
              autoCapitalize="none"
              {...bind('name')}
              error={problems.name ?? refusals['spec.name']}
            />
            <Autocomplete
              label="Type"
              description="Choose one, or type any"
              required
              disabled={Boolean(record)}
              data={[...examples.keys()]}
              filter={({ options }) => options}
              {...bind('type')}
              error={problems.type ?? refusals['spec.type']}
            />
            <TextInput
              label="TTL"
              description="In seconds"
              placeholder="The zone's"
              inputMode="numeric"
              {...bind('ttl')}
              error={problems.ttl ?? refusals['spec.ttl']}
            />
          </SimpleGrid>
          <Textarea
            label="Value"
            description="One on each line."
            placeholder={examples.get(fields.type.toUpperCase())}
            required
            rows={3}
            spellCheck={false}
            autoCapitalize="none"
            {...bind('values')}
            error={problems.values ?? refusals.spec}
          />
          {result && (
            <div>
              <Text size="sm">The servers will answer with:</Text>
              <Preformatted>{result.served.join('\n')}</Preformatted>
            </div>
          )}
        </>
      )}
    </Form>
  );
}
