import { Text } from '@mantine/core';
import {
  conditionOf,
  failedSwitchoverOf,
  lagOf,
  manifestAfter,
  membersOf,
  promotionOf,
  switchOver,
} from '@trimtab/console-core';
import type { Member, Project } from '@trimtab/console-core';
import { kinds } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { DialogAction } from '../components/action.tsx';
import { PlainTable } from '../components/data-table.tsx';
import { Form } from '../components/form.tsx';
import { Callout } from '../components/notices.tsx';
import { Label } from '../components/state.tsx';
import { bytes } from '../components/values.tsx';
import { Section } from '../components/view.tsx';
import { accessToObject } from '../server/access.ts';
import { cluster } from '../server/calls.ts';
import { useWatch } from '../server/watches.ts';

function colourOf({ state }: Member): string {
  if (state === 'Ready' || state === 'Streaming') return 'teal';
  if (state === 'Stopped') return 'gray';
  return ['Failing', 'DataLost', 'Ahead'].includes(state) ? 'red' : 'yellow';
}

function Switchover({ project, member }: { project: Project; member: Member }): ReactNode {
  // Once the primary has lost its data, no replica can stream, and promoting one is the way out.
  const hasNoPrimary = membersOf(project).some(({ state }) => state === 'DataLost');
  return (
    <DialogAction
      label="Switch over"
      subject={`to ${member.name}`}
      size="compact-sm"
      needs={accessToObject('patch', project)}
      unless={member.state !== 'Streaming' && !hasNoPrimary && 'Only a replica that streams can take over.'}
    >
      <Form
        submitLabel="Switch over"
        changes={project}
        confirm={hasNoPrimary ? project.metadata.name : undefined}
        manifests={[manifestAfter(project, promotionOf(member))]}
        onSubmit={() => switchOver(cluster, project, member)}
      >
        <Text size="sm">
          {member.name} becomes the primary.{' '}
          {hasNoPrimary
            ? 'Rows that it had not received are lost.'
            : 'Writes stop for a few seconds, and no row is lost.'}
        </Text>
      </Form>
    </DialogAction>
  );
}

export function Members({ project }: { project: Project }): ReactNode {
  const namespace = project.status?.namespace;
  const { objects: pods = [] } = useWatch(kinds.Pod, namespace !== undefined && { namespace });
  const protection = conditionOf(project, 'WritesProtected');
  const failure = failedSwitchoverOf(project);
  function lag(member: Member): string | undefined {
    if (member.role === 'primary') return undefined;
    const behind = lagOf(member, project, pods);
    return behind === undefined ? 'Not known' : bytes(behind);
  }
  return (
    <Section title="Database members">
      <PlainTable
        label="Members"
        rows={membersOf(project)}
        keyOf={({ name }) => name}
        empty="The operator runs no member for this project."
        columns={{
          Member: ({ name }) => name,
          Role: ({ role }) => role,
          State: (member) => <Label colour={colourOf(member)}>{member.state}</Label>,
          Lag: lag,
          Version: ({ version }) => version,
          Actions: (member) => member.role === 'replica' && <Switchover project={project} member={member} />,
        }}
      />
      {failure && (
        <Callout title="No switchover" colour="yellow">
          {failure}
        </Callout>
      )}
      {protection && (
        <Text size="sm" c="dimmed">
          {protection.status === 'True' ? 'Each acknowledged row is on a replica too.' : protection.message}
        </Text>
      )}
    </Section>
  );
}
