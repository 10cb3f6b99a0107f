import { useNavigate } from '@tanstack/react-router';
import { DNSZone, domainOf } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { Action } from '../components/action.tsx';
import { DataTable } from '../components/data-table.tsx';
import { Loaded } from '../components/notices.tsx';
import { gravityOf, StateCell } from '../components/state.tsx';
import { View } from '../components/view.tsx';
import { ObjectLink } from '../navigation/link.tsx';
import { useNamespace } from '../navigation/search.ts';
import { accessTo } from '../server/access.ts';
import { useWatch } from '../server/watches.ts';
import { accessToAddRecords } from './records.tsx';

const textOf = (zone: DNSZone): string => [gravityOf(zone), domainOf(zone), zone.metadata.namespace].join(' ');

export function ZoneList(): ReactNode {
  const [namespace, navigate] = [useNamespace(), useNavigate()];
  const watched = useWatch(DNSZone, { namespace });
  const importing = (
    <Action
      label="Import a zone file"
      variant="filled"
      needs={[accessTo('create', DNSZone, namespace), ...accessToAddRecords(namespace)]}
      onClick={() => void navigate({ to: '/dns/import' })}
    />
  );
  return (
    <View title="DNS" actions={importing}>
      <Loaded watched={watched} what="zones">
        {(zones) => (
          <DataTable
            label="Zones"
            rows={zones}
            keyOf={({ metadata }) => metadata.uid}
            textOf={textOf}
            empty="There is no zone here yet. Import your provider's export to make one."
            columns={{
              Zone: (zone) => <ObjectLink object={zone}>{domainOf(zone)}</ObjectLink>,
              Namespace: ({ metadata }) => metadata.namespace,
              State: (zone) => <StateCell object={zone} />,
              Records: ({ status }) => status?.recordsCount?.toLocaleString('en'),
              DNSSEC: ({ status }) => (status?.dnssec?.signed ? 'Signed' : 'Off'),
            }}
          />
        )}
      </Loaded>
    </View>
  );
}
