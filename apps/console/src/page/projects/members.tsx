import { Checkbox, Text } from '@mantine/core';
import {
  canTakeOver,
  conditionOf,
  failedSwitchoverOf,
  hasLostPrimary,
  lagOf,
  manifestAfter,
  membersOf,
  promotionOf,
  switchOver,
} from '@trimtab/console-core';
import type { Member, Project } from '@trimtab/console-core';
import { kinds } from '@trimtab/reconcile-kit/objects';
import { useState, type ReactNode } from 'react';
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

interface SwitchoverProps {
  project: Project;
  member: Member;
}

function SwitchoverForm({ project, member }: SwitchoverProps): ReactNode {
  const isLost = hasLostPrimary(project);
  const [isTicked, setTicked] = useState(false);
  const force = isLost && isTicked;
  return (
    <Form
      submitLabel="Switch over"
      changes={project}
      confirm={isLost ? project.metadata.name : undefined}
      manifests={[manifestAfter(project, promotionOf(member, force))]}
      onSubmit={() => switchOver(cluster, project, member, force)}
    >
      <Text size="sm">
        {member.name} becomes the primary.{' '}
        {isLost ? 'Rows that it had not received are lost.' : 'Writes stop for a few seconds, and no row is lost.'}
      </Text>
      {isLost && (
        <Checkbox
          label="With force"
          description="Also give up rows that only another replica has. Otherwise the operator refuses if there may be any."
          checked={isTicked}
          onChange={({ target }) => setTicked(target.checked)}
        />
      )}
    </Form>
  );
}

function Switchover({ project, member }: SwitchoverProps): ReactNode {
  return (
    <DialogAction
      label="Switch over"
      subject={`to ${member.name}`}
      size="compact-sm"
      needs={accessToObject('patch', project)}
      unless={!canTakeOver(member, project) && 'Only a replica that streams can take over.'}
    >
      <SwitchoverForm project={project} member={member} />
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
