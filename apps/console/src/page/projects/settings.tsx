import { Radio, Stack, Text } from '@mantine/core';
import { deletionNotice, rotation, type Project, type ProjectPatch, type RotatedKey } from '@trimtab/console-core';
import { useState, type ReactNode } from 'react';
import { DialogAction } from '../components/action.tsx';
import { DeleteForm, EditForm } from '../components/form.tsx';
import { Section } from '../components/view.tsx';
import { accessToObject } from '../server/access.ts';
import { ResizeForm } from './resize-form.tsx';

const rotatedKeys: Record<RotatedKey, [label: string, effect: string]> = {
  apiKeys: ['API keys', 'The publishable key and the secret key.'],
  databasePassword: ['Database password', 'DATABASE_URL changes.'],
  dashboardPassword: ["Studio's password", 'No app is affected.'],
  jwtSecret: [
    'JWT secret',
    'The anon and service role keys change, and the tokens of users who are signed in stop working.',
  ],
};

function RotateForm({ project }: { project: Project }): ReactNode {
  const [key, setKey] = useState<RotatedKey>('apiKeys');
  return (
    <EditForm submitLabel="Rotate" object={project} patch={rotation(project, key)} confirm={project.metadata.name}>
      <Radio.Group label="What to replace" value={key} onChange={setKey}>
        <Stack gap="xs" mt={4}>
          {Object.entries(rotatedKeys).map(([value, [label, effect]]) => (
            <Radio key={value} value={value} label={label} description={effect} />
          ))}
        </Stack>
      </Radio.Group>
      <Text size="sm">The old value stops working, and cannot be had back. Restart your own pods afterwards.</Text>
    </EditForm>
  );
}

export function Settings({ project }: { project: Project }): ReactNode {
  const { name, deletionTimestamp } = project.metadata;
  const isPaused = project.spec.paused === true;
  const pause = isPaused
    ? { label: 'Resume', effect: 'Its pods start again, on the data that they had.' }
    : { label: 'Pause', effect: 'All its pods stop, so it serves nothing. Its data and its keys stay.' };
  const setting = (label: string, effect: string, form: ReactNode, verb: 'patch' | 'delete' = 'patch'): ReactNode => (
    <Section
      title={label}
      actions={
        <DialogAction
          label={label}
          subject={label === 'Rotate keys' ? `of ${name}` : name}
          needs={accessToObject(verb, project)}
          unless={deletionTimestamp && 'It is being deleted.'}
        >
          {form}
        </DialogAction>
      }
    >
      <Text size="sm" c="dimmed">
        {effect}
      </Text>
    </Section>
  );
  return (
    <>
      {setting(
        'Resize',
        "Change the database's members, their volume, CPU and memory.",
        <ResizeForm project={project} />,
      )}
      {setting(
        pause.label,
        pause.effect,
        <EditForm
          submitLabel={pause.label}
          object={project}
          patch={{ paused: isPaused ? null : true } satisfies ProjectPatch}
        >
          <Text size="sm">{pause.effect}</Text>
        </EditForm>,
      )}
      {setting(
        'Rotate keys',
        'Replace a key that has leaked, or is old. Secrets and secret stores follow.',
        <RotateForm project={project} />,
      )}
      {setting(
        'Delete',
        deletionNotice(project),
        <DeleteForm object={project}>{deletionNotice(project)}</DeleteForm>,
        'delete',
      )}
    </>
  );
}
