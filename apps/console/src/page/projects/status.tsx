import { CheckIcon, Loader, SimpleGrid, Text, Timeline, VisuallyHidden } from '@mantine/core';
import { isInstance, readinessOf, stepsOf, type Project } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { Conditions } from '../components/state.tsx';
import { Time } from '../components/values.tsx';
import { Facts, Section } from '../components/view.tsx';
import { Members } from './members.tsx';
import { StudioLink } from './studio-link.tsx';

function Steps({ project }: { project: Project }): ReactNode {
  const steps = stepsOf(project);
  const current = steps.findIndex(({ isDone }) => !isDone);
  const isWorking = readinessOf(project).state === 'Progressing';
  return (
    <Timeline role="list" active={current < 0 ? steps.length : current - 1} bulletSize={20} lineWidth={2}>
      {steps.map(({ title, isDone, message }, index) => (
        <Timeline.Item
          key={title}
          role="listitem"
          mt={index === 0 ? 0 : 'sm'}
          bullet={isDone ? <CheckIcon size={9} /> : index === current && isWorking ? <Loader size={12} /> : undefined}
          title={
            <Text span size="sm" fw={600}>
              {title}
              <VisuallyHidden>{isDone ? ': done' : ': not yet'}</VisuallyHidden>
            </Text>
          }
        >
          <Text size="xs" c="dimmed">
            {message}
          </Text>
        </Timeline.Item>
      ))}
    </Timeline>
  );
}

export function Status({ project }: { project: Project }): ReactNode {
  const { metadata, status } = project;
  const ofTeam = isInstance(project) ? undefined : project;
  return (
    <>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Section title="Progress">
          <Steps project={project} />
        </Section>
        <Section title="About">
          <Facts
            facts={{
              API: status?.apiUrl,
              Studio: <StudioLink project={project} />,
              Class: ofTeam && (ofTeam.spec.className ?? 'default'),
              'Copy of': ofTeam?.spec.cloneFrom?.project,
              'Pods in': status?.namespace,
              Created: <Time value={metadata.creationTimestamp} />,
              Expires: ofTeam?.status?.expiresAt && <Time value={ofTeam.status.expiresAt} />,
              'Recoverable from': status?.database?.recoverableFrom && <Time value={status.database.recoverableFrom} />,
            }}
          />
        </Section>
      </SimpleGrid>
      <Members project={project} />
      <Section title="Conditions">
        <Conditions object={project} />
      </Section>
    </>
  );
}
