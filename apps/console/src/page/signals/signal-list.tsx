import { SignalProcessing } from '@trimtab/console-core';
import { keyOf } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { DataTable } from '../components/data-table.tsx';
import { newestFirst } from '../components/events.tsx';
import { Loaded } from '../components/notices.tsx';
import { Label } from '../components/state.tsx';
import { Time } from '../components/values.tsx';
import { View } from '../components/view.tsx';
import { ObjectLink } from '../navigation/link.tsx';
import { useNamespace } from '../navigation/search.ts';
import { useWatch } from '../server/watches.ts';

const colours = { P0: 'red', P1: 'orange', P2: 'yellow', P3: 'gray' };

export const targetOf = ({ spec: { signal } }: SignalProcessing): string =>
  `${signal.targetResource.kind} ${keyOf(signal.targetResource)}`;

export function Priority({ signal: { status } }: { signal: SignalProcessing }): ReactNode {
  const priority = status?.priorityAssignment?.priority;
  return priority ? (
    <Label colour={colours[priority]}>{priority}</Label>
  ) : (
    <Label colour="grape">{status?.phase ?? 'Pending'}</Label>
  );
}

/** One that has no priority may be the worst of all, so it comes first. */
export function textOfSignal(signal: SignalProcessing): string {
  const { spec, status } = signal;
  const priority = status?.priorityAssignment?.priority ?? '0';
  const environment = status?.environmentClassification?.environment;
  return [priority, newestFirst(spec.signal.receivedTime), spec.signal.name, targetOf(signal), environment].join(' ');
}

export const signalColumns: Record<string, (signal: SignalProcessing) => ReactNode> = {
  Priority: (signal) => <Priority signal={signal} />,
  Signal: (signal) => <ObjectLink object={signal}>{signal.spec.signal.name}</ObjectLink>,
  Target: targetOf,
  Environment: ({ status }) => status?.environmentClassification?.environment,
  Received: ({ spec }) => <Time value={spec.signal.receivedTime} />,
};

export function SignalList(): ReactNode {
  const watched = useWatch(SignalProcessing, { namespace: useNamespace() });
  return (
    <View title="Signals">
      <Loaded watched={watched} what="signals">
        {(signals) => (
          <DataTable
            label="Signals"
            rows={signals}
            keyOf={({ metadata }) => metadata.uid}
            textOf={textOfSignal}
            columns={signalColumns}
            empty="There are no signals. Each alert, and each failure of a controller, opens one."
          />
        )}
      </Loaded>
    </View>
  );
}
