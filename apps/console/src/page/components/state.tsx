import { Badge, Text } from '@mantine/core';
import { needsAttention, nextStepFor, readinessOf, type Resource, type State } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { PlainTable } from './data-table.tsx';
import { Callout } from './notices.tsx';
import { Time } from './values.tsx';

const colours: Record<State, string> = {
  Failing: 'red',
  Progressing: 'yellow',
  Deleting: 'orange',
  Suspended: 'gray',
  Ready: 'teal',
};

/** A digit by which the gravest state sorts first. */
export function gravityOf(object: Resource): number {
  return Object.keys(colours).indexOf(readinessOf(object).state);
}

/** The word says it all, so nothing rests on telling colours apart. */
export function Label({ colour, children }: { colour: string; children: ReactNode }): ReactNode {
  return (
    <Badge variant="dot" color={`${colour}.6`} tt="none" fw={600} fz="xs" miw="max-content">
      {children}
    </Badge>
  );
}

export function StateBadge({ object }: { object: Resource }): ReactNode {
  const { state, reason } = readinessOf(object);
  return <Label colour={colours[state]}>{state === 'Suspended' && reason === 'Paused' ? reason : state}</Label>;
}

/** For a table: the state, and under it the cause if something is wrong. */
export function StateCell({ object }: { object: Resource }): ReactNode {
  return (
    <>
      <StateBadge object={object} />
      {needsAttention(object) && (
        <Text size="xs" c="dimmed" lineClamp={3} maw={420}>
          {readinessOf(object).message}
        </Text>
      )}
    </>
  );
}

/** The cause and the next step of an object that is not ready. */
export function Problem({ object, title }: { object: Resource; title?: ReactNode }): ReactNode {
  const { state, reason, message } = readinessOf(object);
  if (!needsAttention(object)) return null;
  return (
    <Callout title={title ?? reason ?? state} colour={colours[state]}>
      <div>{message}</div>
      <Text size="sm" c="dimmed">
        Next step: {nextStepFor(object)}
      </Text>
    </Callout>
  );
}

export function Conditions({ object }: { object: Resource }): ReactNode {
  return (
    <PlainTable
      label="Conditions"
      rows={object.status?.conditions ?? []}
      keyOf={({ type }) => type}
      empty="Its controller has reported nothing yet."
      columns={{
        Condition: ({ type }) => <span style={{ whiteSpace: 'nowrap' }}>{type}</span>,
        Holds: ({ status }) => ({ True: 'Yes', False: 'No' })[status] ?? status,
        Why: ({ reason, message }) => [reason, message].filter(Boolean).join(': '),
        Since: ({ lastTransitionTime }) => <Time value={lastTransitionTime} />,
      }}
    />
  );
}
