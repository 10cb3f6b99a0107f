import { SimpleGrid, Text } from '@mantine/core';
import { SignalProcessing } from '@trimtab/console-core';
import type { ObjectRef } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { PlainTable } from '../components/data-table.tsx';
import { Problem } from '../components/state.tsx';
import { Time } from '../components/values.tsx';
import { Facts, ObjectView, Section, View } from '../components/view.tsx';
import { Priority, targetOf } from './signal-list.tsx';

const detections = {
  gitOpsManaged: 'GitOps',
  helmManaged: 'Helm',
  pdbProtected: 'a disruption budget',
  hpaEnabled: 'an autoscaler',
  stateful: 'a StatefulSet',
  networkIsolated: 'a NetworkPolicy',
  resourceQuotaConstrained: 'a quota',
};

function Context({ signal }: { signal: SignalProcessing }): ReactNode {
  const { kubernetesContext: context, businessClassification: business } = signal.status ?? {};
  const detected: Record<string, unknown> = context?.detectedLabels ?? {};
  const found = Object.entries(detections).flatMap(([label, words]) => (detected[label] === true ? words : []));
  return (
    <Facts
      facts={{
        Target: `${targetOf(signal)}${context?.degradedMode ? ', which was not found' : ''}`,
        Owners: context?.ownerChain?.map(({ kind, name }) => `${kind} ${name}`).join(', '),
        'Runs with': found.join(', '),
        'Not found out': context?.detectedLabels?.failedDetections?.join(', '),
        'Business unit': business?.businessUnit,
        'Service owner': business?.serviceOwner,
        Criticality: business?.criticality,
        'Labels of the policy': Object.entries(context?.customLabels ?? {})
          .map(([name, values]) => `${name}: ${values.join(', ')}`)
          .join('; '),
      }}
    />
  );
}

function Details({ signal }: { signal: SignalProcessing }): ReactNode {
  const { spec, status } = signal;
  const sent = { ...spec.signal.labels, ...spec.signal.annotations };
  return (
    <>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Section title="Classification">
          <Facts
            facts={{
              Severity: `${status?.signalClassification?.severity ?? 'Not classified yet'} (sent as ${spec.signal.severity})`,
              Environment: status?.environmentClassification?.environment,
              Rule: status?.priorityAssignment?.policyName,
              Source: spec.signal.source,
              Began: spec.signal.firingTime && <Time value={spec.signal.firingTime} />,
              Received: <Time value={spec.signal.receivedTime} />,
            }}
          />
        </Section>
        <Section title="Context">
          <Context signal={signal} />
        </Section>
      </SimpleGrid>
      {Object.keys(sent).length > 0 && (
        <Section title="What the sender said">
          <Facts facts={sent} />
        </Section>
      )}
      <Section title="Audit trail">
        <PlainTable
          label="Audit trail"
          rows={(status?.history ?? []).map((entry, index) => ({ ...entry, index }))}
          keyOf={({ index }) => String(index)}
          empty="Its controller has not seen it yet."
          columns={{
            Time: ({ time }) => <Time value={time} />,
            What: ({ phase, error }) =>
              error === undefined ? `Entered the phase ${phase}` : `Error in the phase ${phase}: ${error}`,
          }}
        />
        <Text size="sm" c="dimmed">
          An audit database keeps these under the correlation id {spec.remediationRequestRef.name}.
        </Text>
      </Section>
    </>
  );
}

export function SignalView(at: ObjectRef): ReactNode {
  return (
    <ObjectView kind={SignalProcessing} at={at}>
      {(signal) => (
        <View
          title={signal.spec.signal.name}
          above={`Signal in ${at.namespace ?? ''}`}
          badge={<Priority signal={signal} />}
        >
          <Problem object={signal} />
          <Details signal={signal} />
        </View>
      )}
    </ObjectView>
  );
}
