import { Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { requestReconcile, type Resource } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { accessToObject } from '../server/access.ts';
import { cluster } from '../server/calls.ts';
import { Action } from './action.tsx';

interface ReconcileNowProps {
  label: string;
  object: Resource & { status?: { lastHandledReconcileAt?: string } };
  unless?: string | false | undefined;
}

/** The controller repeats a request in the status once it has acted on it. */
export function ReconcileNow({ label, object, unless }: ReconcileNowProps): ReactNode {
  const {
    mutate,
    data: request,
    error,
    isPending,
  } = useMutation({ mutationFn: () => requestReconcile(cluster, object) });
  const progress = request && (object.status?.lastHandledReconcileAt === request ? 'Done' : 'Asked for…');
  return (
    <>
      <Text role="status" size="sm" c={error ? 'var(--mantine-color-error)' : 'dimmed'}>
        {error?.message ?? progress}
      </Text>
      <Action
        label={label}
        needs={accessToObject('patch', object)}
        unless={unless}
        loading={isPending}
        onClick={() => mutate()}
      />
    </>
  );
}
