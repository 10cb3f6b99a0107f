import { Stack, Text, Title } from '@mantine/core';
import { readinessOf, type Resource, type SignalProcessing } from '@trimtab/console-core';
import { keyOf, type kinds, type ObjectOf } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { PlainTable } from '../components/data-table.tsx';
import { Callout, Notice } from '../components/notices.tsx';
import { gravityOf, Problem } from '../components/state.tsx';
import { Section } from '../components/view.tsx';
import { ObjectLink, TextLink } from '../navigation/link.tsx';
import { signalColumns, textOfSignal } from '../signals/signal-list.tsx';

type Deployment = ObjectOf<typeof kinds.Deployment>;

const mostShown = 50;
const mostSignalsShown = 5;

/** While a controller is down, its objects go on saying that they are ready. */
function ControllerProblem({ deployment }: { deployment: Deployment }): ReactNode {
  const { metadata, spec, status } = deployment;
  return (
    <Callout title={`Deployment ${keyOf(metadata)}`} colour="red">
      <div>
        {status?.readyReplicas ?? 0} of {spec?.replicas ?? 1} pods are ready, so the state of its objects may be out of
        date.
      </div>
      <Text size="sm" c="dimmed">
        Next step: kubectl describe pods --namespace {metadata.namespace}
      </Text>
    </Callout>
  );
}

function Problems({ objects }: { objects: Resource[] }): ReactNode {
  const rank = (object: Resource): string => `${gravityOf(object)} ${object.kind} ${keyOf(object.metadata)}`;
  const ranked = objects.map((object) => ({ object, rank: rank(object) })).sort((a, b) => (a.rank < b.rank ? -1 : 1));
  return (
    <>
      {ranked.slice(0, mostShown).map(({ object }) => (
        <Problem
          key={object.metadata.uid}
          object={object}
          title={
            <>
              {object.kind} <ObjectLink object={object}>{keyOf(object.metadata)}</ObjectLink> is{' '}
              {readinessOf(object).state.toLowerCase()}
            </>
          }
        />
      ))}
      {objects.length > mostShown && <Notice>{objects.length - mostShown} more are not ready.</Notice>}
    </>
  );
}

export function NotReady({ objects, deployments }: { objects: Resource[]; deployments: Deployment[] }): ReactNode {
  if (objects.length + deployments.length === 0)
    return (
      <Callout title="Everything is ready" colour="teal">
        Whatever goes wrong shows here, with its cause.
      </Callout>
    );
  return (
    <Stack component="section" aria-label="Not ready" gap="xs">
      <Title order={2}>Not ready</Title>
      {deployments.map((deployment) => (
        <ControllerProblem key={deployment.metadata.uid} deployment={deployment} />
      ))}
      <Problems objects={objects} />
    </Stack>
  );
}

export function UrgentSignals({ signals }: { signals: SignalProcessing[] }): ReactNode {
  if (signals.length === 0) return null;
  const first = signals.toSorted((a, b) => (textOfSignal(a) < textOfSignal(b) ? -1 : 1)).slice(0, mostSignalsShown);
  return (
    <Section title="Urgent signals" actions={<TextLink to="/signals">All signals</TextLink>}>
      <PlainTable
        label="Urgent signals"
        rows={first}
        keyOf={({ metadata }) => metadata.uid}
        columns={signalColumns}
        empty=""
      />
    </Section>
  );
}
