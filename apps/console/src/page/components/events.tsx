import type { Resource } from '@trimtab/console-core';
import { kinds, type ObjectOf } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { fieldIs, together, useWatch } from '../server/watches.ts';
import { DataTable } from './data-table.tsx';
import { Loaded } from './notices.tsx';
import { Label } from './state.tsx';
import { Time } from './values.tsx';

type KubeEvent = ObjectOf<typeof kinds.Event>;

const timeOf = ({ lastTimestamp, series, eventTime, metadata }: KubeEvent): string =>
  lastTimestamp ?? series?.lastObservedTime ?? eventTime ?? metadata.creationTimestamp;

/** Text that sorts a later time before an earlier one. */
export const newestFirst = (time: string): string => String(1e14 - Date.parse(time));

const textOf = (event: KubeEvent): string =>
  [newestFirst(timeOf(event)), event.type, event.involvedObject.name, event.reason, event.message].join(' ');

/** An object's Events, and all those in the namespace of its pods. Those of a cluster-scoped object are in `default`. */
export function Events({ object, podNamespace }: { object: Resource; podNamespace?: string | undefined }): ReactNode {
  const { namespace = 'default', uid } = object.metadata;
  const own = useWatch(kinds.Event, { namespace, fieldSelector: fieldIs('involvedObject.uid', uid) });
  const ofPods = useWatch(kinds.Event, podNamespace !== undefined && { namespace: podNamespace });
  return (
    <Loaded watched={podNamespace ? together([own, ofPods]) : own} what="the events">
      {(events) => (
        <DataTable
          label="Events"
          rows={events}
          keyOf={({ metadata }) => metadata.uid}
          textOf={textOf}
          empty="There are no events. Kubernetes keeps each for an hour."
          columns={{
            Time: (event) => <Time value={timeOf(event)} />,
            Reason: ({ type, reason }) => <Label colour={type === 'Warning' ? 'red' : 'gray'}>{reason}</Label>,
            Object: ({ involvedObject: { kind, name } }) => `${kind ?? ''} ${name ?? ''}`,
            Message: ({ message = '', count = 1 }) => (count > 1 ? `${message} (${count} times)` : message),
          }}
        />
      )}
    </Loaded>
  );
}
