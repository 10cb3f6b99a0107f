import { NativeSelect, TextInput } from '@mantine/core';
import { copyOf, create, problemOfName, SupabaseProject } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { DialogAction } from '../components/action.tsx';
import { PlainTable } from '../components/data-table.tsx';
import { given, useFields } from '../components/fields.ts';
import { Form } from '../components/form.tsx';
import { Loaded } from '../components/notices.tsx';
import { StateCell } from '../components/state.tsx';
import { Time } from '../components/values.tsx';
import { Section } from '../components/view.tsx';
import { ObjectLink } from '../navigation/link.tsx';
import { accessTo } from '../server/access.ts';
import { cluster } from '../server/calls.ts';
import { useWatch } from '../server/watches.ts';

const contents = { all: 'The schema and the rows', schema: 'Only the schema' };

function PreviewForm({ project }: { project: SupabaseProject }): ReactNode {
  const [fields, bind] = useFields({
    name: `${project.metadata.name}-preview`,
    expiresAfter: '72h',
    content: contents.all,
  });
  const name = fields.name.trim();
  const schemaOnly = fields.content === contents.schema || undefined;
  const manifest = copyOf(project, { name, expiresAfter: given(fields.expiresAfter), schemaOnly });
  return (
    <Form
      submitLabel="Create the preview"
      manifests={[manifest]}
      problems={{ 'metadata.name': problemOfName(name), 'spec.expiresAfter': undefined }}
      onSubmit={() => create(cluster, manifest)}
    >
      {(problems) => (
        <>
          <TextInput label="Name" required data-autofocus {...bind('name')} error={problems['metadata.name']} />
          <NativeSelect label="Copy" data={Object.values(contents)} {...bind('content')} />
          <TextInput
            label="Delete after"
            description="Such as 72h or 7d. Leave it empty to keep the preview."
            {...bind('expiresAfter')}
            error={problems['spec.expiresAfter']}
          />
        </>
      )}
    </Form>
  );
}

export function Previews({ project }: { project: SupabaseProject }): ReactNode {
  const { namespace, name } = project.metadata;
  const watched = useWatch(SupabaseProject, { namespace });
  const add = (
    <DialogAction label="New preview" needs={accessTo('create', SupabaseProject, namespace)}>
      <PreviewForm project={project} />
    </DialogAction>
  );
  return (
    <Section title="Previews" actions={add}>
      <Loaded watched={watched} what="the previews">
        {(projects) => (
          <PlainTable
            label="Previews"
            rows={projects.filter(({ spec }) => spec.cloneFrom?.project === name)}
            keyOf={({ metadata }) => metadata.uid}
            empty="A preview is a copy of this project that sends no mail, fires no webhook and runs no cron job. There is none."
            columns={{
              Name: (preview) => <ObjectLink object={preview} />,
              State: (preview) => <StateCell object={preview} />,
              API: ({ status }) => status?.apiUrl,
              Expires: ({ status }) => (status?.expiresAt ? <Time value={status.expiresAt} /> : 'Never'),
            }}
          />
        )}
      </Loaded>
    </Section>
  );
}
