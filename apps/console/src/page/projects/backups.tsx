import { Group, Text, TextInput } from '@mantine/core';
import {
  backupKindOf,
  chartSelector,
  conditionOf,
  create,
  isAbout,
  isInstance,
  nameAt,
  newBackup,
} from '@trimtab/console-core';
import { operatorNamespaceIn, SupabaseRestore, type Backup, type Project } from '@trimtab/console-core';
import { kinds } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { DialogAction } from '../components/action.tsx';
import { DataTable, PlainTable } from '../components/data-table.tsx';
import { newestFirst } from '../components/events.tsx';
import { useFields } from '../components/fields.ts';
import { DeleteForm, Form } from '../components/form.tsx';
import { Callout, Loaded } from '../components/notices.tsx';
import { Label } from '../components/state.tsx';
import { bytes, Time } from '../components/values.tsx';
import { Section } from '../components/view.tsx';
import { accessTo, accessToObject } from '../server/access.ts';
import { cluster } from '../server/calls.ts';
import { useWatch } from '../server/watches.ts';
import { BackupTimeline, startOf } from './backup-timeline.tsx';
import { useNow } from './now.ts';
import { accessToRestore, RestoreForm } from './restore-form.tsx';

interface Place {
  project: Project;
  /** Where its SupabaseRestores are. */
  namespace: string;
}

const textOf = (backup: Backup): string => `${newestFirst(startOf(backup))} ${backup.metadata.name}`;

function Phase({ object }: { object: Backup | SupabaseRestore }): ReactNode {
  const { phase = 'Pending', errorMessage } = object.status ?? {};
  const colour = { Completed: 'teal', Failed: 'red' }[phase as string] ?? 'yellow';
  return (
    <>
      <Label colour={colour}>{phase}</Label>
      {phase !== 'Completed' && (
        <Text size="xs" c="dimmed" maw={420}>
          {errorMessage ?? conditionOf(object, 'Ready')?.message}
        </Text>
      )}
    </>
  );
}

function BackupForm({ project }: { project: Project }): ReactNode {
  const [{ name }, bind] = useFields({ name: nameAt(project, new Date(useNow())) });
  const manifest = newBackup(project, name.trim());
  return (
    <Form
      submitLabel="Take the backup"
      manifests={[manifest]}
      problems={{ 'metadata.name': undefined }}
      onSubmit={() => create(cluster, manifest)}
    >
      {(problems) => (
        <TextInput
          label="Name"
          description="A backup that you take stays until you delete it."
          required
          data-autofocus
          {...bind('name')}
          error={problems['metadata.name']}
        />
      )}
    </Form>
  );
}

function BackupActions({ backup, ...place }: Place & { backup: Backup }): ReactNode {
  const { name } = backup.metadata;
  return (
    <Group gap={4} wrap="nowrap">
      <DialogAction
        label="Restore"
        subject={name}
        size="compact-sm"
        needs={accessToRestore(place)}
        unless={backup.status?.phase !== 'Completed' && 'Only a completed backup can be restored.'}
      >
        <RestoreForm {...place} backup={name} />
      </DialogAction>
      <DialogAction label="Delete" subject={name} size="compact-sm" needs={accessToObject('delete', backup)}>
        <DeleteForm object={backup}>The backup and its stored copy are removed for good.</DeleteForm>
      </DialogAction>
    </Group>
  );
}

function Restores(place: Place): ReactNode {
  const { project, namespace } = place;
  const newest = (a: SupabaseRestore, b: SupabaseRestore): number =>
    b.metadata.creationTimestamp.localeCompare(a.metadata.creationTimestamp);
  const actions = (restore: SupabaseRestore): ReactNode => {
    const { phase, undo } = restore.status ?? {};
    return (
      <Group gap={4} wrap="nowrap">
        {phase === 'Completed' && undo && (
          <DialogAction
            label="Undo"
            subject={restore.metadata.name}
            size="compact-sm"
            needs={accessTo('create', SupabaseRestore, namespace)}
          >
            <RestoreForm {...place} {...undo} way="in place" />
          </DialogAction>
        )}
        {phase !== 'Completed' && (
          <DialogAction
            label="Delete"
            subject={restore.metadata.name}
            size="compact-sm"
            needs={accessToObject('delete', restore)}
          >
            <DeleteForm object={restore} name={project.metadata.name}>
              If the restore has not ended yet, it is called off, and the project goes on with the data that it had.
            </DeleteForm>
          </DialogAction>
        )}
      </Group>
    );
  };
  return (
    <Loaded watched={useWatch(SupabaseRestore, { namespace })} what="the restores">
      {(restores) => (
        <PlainTable
          label="Restores"
          rows={restores.filter((restore) => isAbout(project, restore)).sort(newest)}
          keyOf={({ metadata }) => metadata.uid}
          empty="This project has never been restored in place."
          columns={{
            Asked: ({ metadata }) => <Time value={metadata.creationTimestamp} />,
            'Back to': ({ spec }) => spec.backup ?? <Time value={spec.time} />,
            Phase: (restore) => <Phase object={restore} />,
            Actions: actions,
          }}
        />
      )}
    </Loaded>
  );
}

export function Backups({ project }: { project: Project }): ReactNode {
  const { objects: deployments = [] } = useWatch(
    kinds.Deployment,
    isInstance(project) && { labelSelector: chartSelector },
  );
  const place = { project, namespace: project.metadata.namespace ?? operatorNamespaceIn(deployments) };
  const watched = useWatch(backupKindOf(project), { namespace: project.metadata.namespace });
  const backups = (watched.objects ?? []).filter((backup) => isAbout(project, backup));
  const [recoverableFrom, archiving] = [project.status?.database?.recoverableFrom, conditionOf(project, 'Archiving')];
  const restore = (
    <DialogAction
      label="Restore to a moment"
      needs={accessToRestore(place)}
      unless={!recoverableFrom && 'The archive has no base backup yet.'}
    >
      <RestoreForm {...place} />
    </DialogAction>
  );
  const backUp = (
    <DialogAction label="Back up now" needs={accessTo('create', backupKindOf(project), project.metadata.namespace)}>
      <BackupForm project={project} />
    </DialogAction>
  );
  return (
    <>
      <Section title="Recoverable window" actions={restore}>
        <Text size="sm">
          {recoverableFrom ? (
            <>
              The project can be restored to any moment since <Time value={recoverableFrom} />.
            </>
          ) : (
            'The window opens when the first base backup has ended.'
          )}
        </Text>
        <BackupTimeline backups={backups} recoverableFrom={recoverableFrom} />
        {archiving?.status === 'False' && archiving.message && (
          <Callout title={archiving.reason} colour="yellow">
            {archiving.message}
          </Callout>
        )}
      </Section>
      <Section title="Restores">
        <Restores {...place} />
      </Section>
      <Section title="Backups" actions={backUp}>
        <Loaded watched={watched} what="the backups">
          {() => (
            <DataTable
              label="Backups"
              rows={backups}
              keyOf={({ metadata }) => metadata.uid}
              textOf={textOf}
              empty="There is no backup yet."
              columns={{
                Name: ({ metadata }) => metadata.name,
                Started: (backup) => <Time value={startOf(backup)} />,
                Phase: (backup) => <Phase object={backup} />,
                Size: ({ status }) => status?.sizeBytes && bytes(status.sizeBytes),
                Actions: (backup) => <BackupActions {...place} backup={backup} />,
              }}
            />
          )}
        </Loaded>
      </Section>
    </>
  );
}
