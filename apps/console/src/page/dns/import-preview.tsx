import { Autocomplete, Progress, SimpleGrid, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useNavigate } from '@tanstack/react-router';
import {
  create,
  kindOf,
  DNSZone,
  domainOf,
  createUnlessPresent,
  planImport,
  labelsFor,
  typeOf,
  valuesOf,
} from '@trimtab/console-core';
import type { Manifest, RecordManifest, ZonePreview } from '@trimtab/console-core';
import { keyOf } from '@trimtab/reconcile-kit/objects';
import pLimit from 'p-limit';
import { useState, type ReactNode } from 'react';
import { DataTable } from '../components/data-table.tsx';
import { given, useFields } from '../components/fields.ts';
import { Form } from '../components/form.tsx';
import { Callout } from '../components/notices.tsx';
import { Section } from '../components/view.tsx';
import { pathOf } from '../navigation/paths.ts';
import { useNamespace } from '../navigation/search.ts';
import { cluster } from '../server/calls.ts';
import { useWatch } from '../server/watches.ts';
import { useNamespaces } from '../shell/namespace-picker.tsx';
import { recordColumns } from './records.tsx';
import { useZoneRecords } from './zone-records.ts';

const mostNotesShown = 50;

const textOf = (record: RecordManifest): string => [record.spec.name, typeOf(record), ...valuesOf(record)].join(' ');

function Notes({ title, notes }: { title: string; notes: readonly string[] }): ReactNode {
  const more = notes.length > mostNotesShown ? [`and ${notes.length - mostNotesShown} more`] : [];
  return (
    notes.length > 0 && (
      <Callout title={title} colour="yellow">
        {[...notes.slice(0, mostNotesShown), ...more].join('\n')}
      </Callout>
    )
  );
}

export function ImportPreview({ preview }: { preview: ZonePreview }): ReactNode {
  const [scope, namespaces, navigate] = [useNamespace(), useNamespaces(), useNavigate()];
  const { objects: zonesInScope = [] } = useWatch(DNSZone, { namespace: scope });
  const { objects: servers = [] } = useWatch(kindOf({ kind: 'Bind9Instance' }), { namespace: scope });
  const [fields, bind] = useFields({ namespace: '', server: '' });
  const [created, setCreated] = useState(0);

  const isSameDomain = (zone: DNSZone): boolean => domainOf(zone) === preview.zone.spec.zoneName;
  const usualNamespace = scope ?? (zonesInScope.find(isSameDomain) ?? servers[0])?.metadata.namespace ?? 'default';
  const typedNamespace = given(fields.namespace) ?? usualNamespace;
  const [namespace] = useDebouncedValue(typedNamespace, 200);
  const { objects: zones, failure } = useWatch(DNSZone, { namespace });
  const usualServer = servers.find(({ metadata }) => metadata.namespace === namespace)?.metadata.name;
  const server = (given(fields.server) ?? usualServer)?.split('/');
  const existing = zones?.find(isSameDomain);
  const { objects: present } = useZoneRecords(existing);

  const inNamespace = <M extends Manifest>(manifest: M): M => ({
    ...manifest,
    metadata: { ...manifest.metadata, namespace },
  });
  const { added, conflicting } = existing
    ? planImport(preview, existing, present ?? [])
    : { added: preview.records, conflicting: [] };
  const records = added.map(inNamespace);
  const instances = server && [{ name: server.at(-1), namespace: server.at(-2) }];
  const zone = inNamespace({ ...preview.zone, spec: { ...preview.zone.spec, instances } });
  async function submit(): Promise<void> {
    if (!zones || !present || namespace !== typedNamespace)
      throw new Error(failure?.message ?? 'The zones of that namespace are still loading. Try again.');
    if (existing && !labelsFor(existing))
      throw new Error('The zone selects no records. Give it a spec.recordsFrom first.');
    const limit = pLimit(4);
    setCreated(0);
    const one = (record: RecordManifest): Promise<void> =>
      createUnlessPresent(cluster, record).then(() => setCreated((count) => count + 1));
    await limit.map(records, one).finally(limit.clearQueue);
    // Last, so that it is never served with only some of its records.
    if (!existing) await create(cluster, zone);
    await navigate({ to: pathOf(DNSZone.kind, (existing ?? zone).metadata) });
  }
  return (
    <Section title={`Preview of ${preview.zone.spec.zoneName}`}>
      <Notes title="Not carried over" notes={preview.leftOut.map(({ line, cause }) => `${line}: ${cause}.`)} />
      <Notes title="Left out, since the zone has other data at these names" notes={conflicting.map(textOf)} />
      <Notes title="Warnings" notes={preview.warnings} />
      <DataTable<RecordManifest>
        label="Records to add"
        rows={records}
        keyOf={({ metadata }) => metadata.name}
        textOf={textOf}
        columns={recordColumns}
        empty="The file has no record to add."
      />
      <Form
        submitLabel="Import"
        manifests={existing ? records : [...records, zone]}
        problems={{ 'metadata.namespace': undefined }}
        onSubmit={submit}
      >
        {(problems) => (
          <>
            <SimpleGrid cols={{ base: 1, xs: 2 }}>
              <Autocomplete
                label="Namespace of the zone"
                placeholder={usualNamespace}
                data={namespaces}
                limit={50}
                {...bind('namespace')}
                error={problems['metadata.namespace']}
              />
              {!existing && (
                <Autocomplete
                  label="Served by"
                  placeholder={usualServer ?? 'A Bind9Instance, as namespace/name'}
                  required={!usualServer}
                  data={servers.map(({ metadata }) => keyOf(metadata))}
                  {...bind('server')}
                />
              )}
            </SimpleGrid>
            <Text size="sm">
              {existing
                ? `The zone exists in ${namespace}. It gets the records that it lacks, and nothing in it is changed or removed.`
                : `This makes a new zone in ${namespace}.`}
            </Text>
            {created > 0 && <Progress aria-label="Records created" value={(100 * created) / preview.records.length} />}
          </>
        )}
      </Form>
    </Section>
  );
}
