import { conditionOf, type Project } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { Callout, Notice } from '../components/notices.tsx';
import { ReconcileNow } from '../components/reconcile-now.tsx';
import { Label } from '../components/state.tsx';
import { Facts, Section } from '../components/view.tsx';

export function Migrations({ project }: { project: Project }): ReactNode {
  const { migrations: source } = project.spec;
  if (!source)
    return (
      <Notice>
        This project takes no migrations from Git. To have it do so, set spec.migrations to a Flux source.
      </Notice>
    );
  const {
    phase = 'Pending',
    revision,
    latest,
    failedFile,
    seed,
    functions,
    warnings = [],
  } = project.status?.migrations ?? {};
  const migrated = conditionOf(project, 'Migrated');
  const colour = { Applied: 'teal', Failed: 'red', Blocked: 'red' }[phase as string] ?? 'yellow';
  return (
    <Section title="Migrations" actions={phase !== 'Applied' && <ReconcileNow label="Try again" object={project} />}>
      {migrated?.status === 'False' && (
        <Callout title={migrated.reason} colour={colour}>
          {migrated.message}
        </Callout>
      )}
      <Facts
        facts={{
          State: <Label colour={colour}>{phase}</Label>,
          Source: `${source.sourceRef.kind} ${source.sourceRef.name}`,
          Folder: source.path ?? 'supabase',
          Revision: revision,
          'Latest version': latest,
          'Failed file': failedFile,
          Seed: seed,
          Functions: functions?.join(', '),
        }}
      />
      {warnings.map(({ reason, message }) => (
        <Callout key={message} title={reason} colour="yellow">
          {message}
        </Callout>
      ))}
    </Section>
  );
}
