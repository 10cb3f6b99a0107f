import { Group, Paper, Stack, Tabs, Text, Title } from '@mantine/core';
import type { Resource } from '@trimtab/console-core';
import { keyOf, type Kind, type ObjectRef } from '@trimtab/reconcile-kit/objects';
import { Fragment, type ReactNode } from 'react';
import { useSearch } from '../navigation/search.ts';
import { useObject } from '../server/watches.ts';
import { Loaded, Notice } from './notices.tsx';

interface Titled {
  title: string;
  /** What stands opposite the title. */
  actions?: ReactNode;
  children: ReactNode;
}

export function View({
  title,
  above,
  badge,
  actions,
  children,
}: Titled & Partial<Record<'above' | 'badge', ReactNode>>): ReactNode {
  return (
    <Stack>
      <title>{`${title} · Trimtab`}</title>
      <Group justify="space-between" align="end">
        <div>
          {above && (
            <Text size="sm" c="dimmed">
              {above}
            </Text>
          )}
          <Group gap="sm">
            <Title>{title}</Title>
            {badge}
          </Group>
        </div>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </Stack>
  );
}

export function Section({ title, actions, children }: Titled): ReactNode {
  return (
    <Paper component="section" aria-label={title} withBorder p="md">
      <Stack gap="sm">
        <Group justify="space-between">
          <Title order={2}>{title}</Title>
          <Group gap="xs">{actions}</Group>
        </Group>
        {children}
      </Stack>
    </Paper>
  );
}

/** Facts with no value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value !== undefined && value !== '' && value !== false);
  return (
    <dl className="facts">
      {known.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** Only the chosen tab is rendered, so only its objects are watched. */
export function ViewTabs({ tabs }: { tabs: Record<string, ReactNode> }): ReactNode {
  const [{ tab }, change] = useSearch();
  const shown = Object.entries(tabs).filter(([, content]) => content !== false);
  const idOf = (label: string): string => label.toLowerCase().replaceAll(' ', '-');
  const [label = '', content] = shown.find(([each]) => idOf(each) === tab) ?? shown[0] ?? [];
  const choose = (id: string | null): void =>
    change({ tab: id ?? undefined, find: undefined, page: undefined }, { replace: false });
  return (
    <Tabs value={idOf(label)} onChange={choose}>
      <Tabs.List>
        {shown.map(([each]) => (
          <Tabs.Tab key={each} value={idOf(each)}>
            {each}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={idOf(label)} pt="md">
        <Stack>{content}</Stack>
      </Tabs.Panel>
    </Tabs>
  );
}

interface ObjectViewProps<T extends Resource> {
  kind: Kind<T>;
  at: ObjectRef;
  children: (object: T) => ReactNode;
}

/** Shows one object as it changes, and says so if it does not exist. */
export function ObjectView<T extends Resource>({ kind, at, children }: ObjectViewProps<T>): ReactNode {
  const watched = useObject(kind, at);
  const [object] = watched.objects ?? [];
  if (object) return <Fragment key={object.metadata.uid}>{children(object)}</Fragment>;
  return (
    <View title={at.name}>
      <Loaded watched={watched} what={keyOf(at)}>
        {() => (
          <Notice>
            There is no {kind.kind} {keyOf(at)}. It may have been deleted.
          </Notice>
        )}
      </Loaded>
    </View>
  );
}
