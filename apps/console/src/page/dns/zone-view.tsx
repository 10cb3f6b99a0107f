import { Text } from '@mantine/core';
import { conditionOf, DNSZone, domainOf } from '@trimtab/console-core';
import type { ObjectRef } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { Events } from '../components/events.tsx';
import { Notice } from '../components/notices.tsx';
import { Conditions, Problem, StateBadge } from '../components/state.tsx';
import { Copyable } from '../components/values.tsx';
import { ObjectView, Section, View, ViewTabs } from '../components/view.tsx';
import { Records } from './records.tsx';

function Delegation({ zone }: { zone: DNSZone }): ReactNode {
  const { delegation = [], dnssec } = zone.status ?? {};
  const dsRecords = dnssec?.dsRecords ?? [];
  return (
    <>
      <Text size="sm">Give these to your registrar, or put them into the parent zone.</Text>
      <Section title="Name servers">
        {delegation.length === 0 && <Notice>The zone is not published yet.</Notice>}
        {delegation.map(({ hostname, addresses = [] }, index) => (
          <div key={hostname}>
            <Copyable label={`Name server ${index + 1}`} value={hostname} />
            {addresses.length > 0 && (
              <Text size="sm" c="dimmed" mt={4}>
                With the glue {addresses.join(', ')}
              </Text>
            )}
          </div>
        ))}
      </Section>
      <Section title="DS records">
        {dsRecords.map((record, index) => (
          <Copyable key={record} label={`DS record ${index + 1}`} value={record} />
        ))}
        <Text size="sm" c="dimmed">
          {conditionOf(zone, 'Signed')?.message ??
            'The zone is not signed. To sign it, set its spec.dnssecPolicy to default.'}
        </Text>
      </Section>
    </>
  );
}

export function ZoneView(at: ObjectRef): ReactNode {
  return (
    <ObjectView kind={DNSZone} at={at}>
      {(zone) => (
        <View title={domainOf(zone)} above={`Zone in ${at.namespace ?? ''}`} badge={<StateBadge object={zone} />}>
          <Problem object={zone} />
          <ViewTabs
            tabs={{
              Records: <Records zone={zone} />,
              Delegation: <Delegation zone={zone} />,
              Conditions: <Conditions object={zone} />,
              Events: <Events object={zone} />,
            }}
          />
        </View>
      )}
    </ObjectView>
  );
}
