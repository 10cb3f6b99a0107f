// All that is shown here comes from a config's status, which holds names and never a value.
import { Text } from '@mantine/core';
import { SecretManagerConfig, type Patch } from '@trimtab/console-core';
import type { ObjectRef } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { DialogAction } from '../components/action.tsx';
import { DataTable, PlainTable } from '../components/data-table.tsx';
import { Events } from '../components/events.tsx';
import { EditForm } from '../components/form.tsx';
import { ReconcileNow } from '../components/reconcile-now.tsx';
import { Conditions, Label, Problem, StateBadge } from '../components/state.tsx';
import { Time } from '../components/values.tsx';
import { Facts, ObjectView, Section, View, ViewTabs } from '../components/view.tsx';
import { accessToObject } from '../server/access.ts';
import { sourceOf, storeOf } from './config-list.tsx';

type Status = NonNullable<SecretManagerConfig['status']>;

const colours = {
  Failed: 'red',
  Drifted: 'yellow',
  'Not in the store': 'gray',
  'Not known': 'gray',
  'In sync': 'teal',
};

interface Key {
  name: string;
  state: keyof typeof colours;
  updateCount?: number;
}

const textOf = ({ name, state }: Key): string => `${Object.keys(colours).indexOf(state)} ${name} ${state}`;

/** A key that has drifted is among the failures too. If those are not all listed, any other key may be one of them. */
function keysOf({ sync, failures = [], failureCount = 0, drifted = [] }: Status): Key[] {
  function stateOf(name: string, exists: boolean): Key['state'] {
    if (drifted.includes(name)) return 'Drifted';
    if (failures.some((failure) => failure.name === name)) return 'Failed';
    if (!exists) return 'Not in the store';
    return failureCount > failures.length ? 'Not known' : 'In sync';
  }
  const listed = Object.entries({ ...sync?.properties, ...sync?.secrets });
  return listed.map(([name, { exists, updateCount }]) => ({ name, updateCount, state: stateOf(name, exists) }));
}

function Findings({
  title,
  findings = [],
  count = 0,
}: {
  title: string;
  findings: Status['failures'];
  count?: number;
}): ReactNode {
  if (findings.length === 0) return null;
  return (
    <Section title={count > findings.length ? `${title}: the first ${findings.length} of ${count}` : title}>
      <PlainTable
        label={title}
        rows={findings.map((finding, index) => ({ ...finding, index }))}
        keyOf={({ index }) => String(index)}
        empty=""
        columns={{
          Where: ({ file, line }) => [file, line].filter(Boolean).join(':'),
          Key: ({ name }) => name,
          What: ({ message }) => message,
        }}
      />
    </Section>
  );
}

function Keys({ config }: { config: SecretManagerConfig }): ReactNode {
  const { status = {} } = config;
  return (
    <>
      <Facts
        facts={{
          Source: sourceOf(config),
          Revision: status.sourceRevision,
          Store: storeOf(config),
          'Last change': status.lastReconcileTime && <Time value={status.lastReconcileTime} />,
        }}
      />
      <Findings title="Failures" findings={status.failures} count={status.failureCount} />
      <Findings title="Warnings" findings={status.warnings} count={status.warningCount} />
      <Section title="Keys">
        <DataTable
          label="Keys"
          rows={keysOf(status)}
          keyOf={({ name }) => name}
          textOf={textOf}
          empty="No key has been read yet."
          columns={{
            Name: ({ name }) => name,
            State: ({ state }) => <Label colour={colours[state]}>{state}</Label>,
            Writes: ({ updateCount }) => updateCount,
          }}
        />
        {Boolean(status.sync?.omitted) && (
          <Text size="sm">The status leaves out {status.sync?.omitted} more keys.</Text>
        )}
      </Section>
    </>
  );
}

function Actions({ config }: { config: SecretManagerConfig }): ReactNode {
  const isSuspended = config.spec.suspend === true;
  const label = isSuspended ? 'Resume' : 'Suspend';
  const patch: Patch<SecretManagerConfig['spec']> = { suspend: !isSuspended };
  return (
    <>
      <ReconcileNow label="Sync now" object={config} unless={isSuspended && 'Resume it first.'} />
      <DialogAction label={label} subject={config.metadata.name} needs={accessToObject('patch', config)}>
        <EditForm submitLabel={label} object={config} patch={patch}>
          <Text size="sm">
            {isSuspended
              ? 'The store is brought up to date with the source.'
              : 'Nothing is read, written or deleted until you resume it. What is in the store stays.'}
          </Text>
        </EditForm>
      </DialogAction>
    </>
  );
}

export function ConfigView(at: ObjectRef): ReactNode {
  return (
    <ObjectView kind={SecretManagerConfig} at={at}>
      {(config) => (
        <View
          title={at.name}
          above={`Secret config in ${at.namespace ?? ''}`}
          badge={<StateBadge object={config} />}
          actions={<Actions config={config} />}
        >
          <Problem object={config} />
          <ViewTabs
            tabs={{
              Keys: <Keys config={config} />,
              Conditions: <Conditions object={config} />,
              Events: <Events object={config} />,
            }}
          />
        </View>
      )}
    </ObjectView>
  );
}
