import { Group, Loader, Paper, Text } from '@mantine/core';
import { messageOf } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import type { Watched } from '../server/watch-store.ts';

export function Loading({ what }: { what: string }): ReactNode {
  return (
    <Group role="status" aria-busy p="xl" justify="center" gap="sm">
      <Loader size="sm" />
      <Text c="dimmed">Loading {what}…</Text>
    </Group>
  );
}

/** Stands where a list would be. */
export function Notice({ children }: { children: ReactNode }): ReactNode {
  return (
    <Paper withBorder p="lg" ta="center" c="dimmed" fz="sm" style={{ borderStyle: 'dashed' }}>
      {children}
    </Paper>
  );
}

export function Callout({
  title,
  colour,
  children,
}: {
  title: ReactNode;
  colour: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Paper withBorder p="sm" fz="sm" style={{ borderInlineStart: `4px solid var(--mantine-color-${colour}-6)` }}>
      <Text component="div" size="sm" fw={600}>
        {title}
      </Text>
      <div className="message">{children}</div>
    </Paper>
  );
}

export function Failure({
  title,
  error,
  children,
}: {
  title: string;
  error: unknown;
  children?: ReactNode;
}): ReactNode {
  return (
    <div role="alert">
      <Callout title={title} colour="red">
        {messageOf(error)}
        {children}
      </Callout>
    </div>
  );
}

interface LoadedProps<T> {
  watched: Watched<T>;
  /** Such as `the projects`. */
  what: string;
  children: (objects: T[]) => ReactNode;
}

export function Loaded<T>({ watched: { objects, failure }, what, children }: LoadedProps<T>): ReactNode {
  if (objects) return children(objects);
  if (!failure) return <Loading what={what} />;
  if (failure.code === 404) return <Notice>The controller for {what} is not installed in this cluster.</Notice>;
  return <Failure title={failure.code === 403 ? `You may not see ${what}` : `Cannot load ${what}`} error={failure} />;
}
