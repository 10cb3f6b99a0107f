import { useNavigate } from '@tanstack/react-router';
import {
  isInstance,
  membersOf,
  readinessOf,
  SupabaseInstance,
  SupabaseProject,
  type Project,
} from '@trimtab/console-core';
import { useMemo, type ReactNode } from 'react';
import { Action } from '../components/action.tsx';
import { DataTable } from '../components/data-table.tsx';
import { Loaded } from '../components/notices.tsx';
import { gravityOf, StateCell } from '../components/state.tsx';
import { Time } from '../components/values.tsx';
import { View } from '../components/view.tsx';
import { ObjectLink } from '../navigation/link.tsx';
import { ofNoProject } from '../navigation/paths.ts';
import { useNamespace } from '../navigation/search.ts';
import { accessTo } from '../server/access.ts';
import { together, useWatches } from '../server/watches.ts';

const textOf = (project: Project): string =>
  [gravityOf(project), project.metadata.name, project.metadata.namespace, readinessOf(project).state].join(' ');

export function ProjectList(): ReactNode {
  const [namespace, navigate] = [useNamespace(), useNavigate()];
  const instances = namespace ? [] : [{ kind: SupabaseInstance.kind, labelSelector: ofNoProject }];
  const parts = useWatches<Project>([{ kind: SupabaseProject.kind, namespace }, ...instances]);
  const watched = useMemo(() => together(parts), [parts]);
  const create = (
    <Action
      label="New project"
      variant="filled"
      needs={accessTo('create', SupabaseProject, namespace)}
      onClick={() => void navigate({ to: '/projects/new' })}
    />
  );
  return (
    <View title="Projects" actions={create}>
      <Loaded watched={watched} what="projects">
        {(projects) => (
          <DataTable
            label="Projects"
            rows={projects}
            keyOf={({ metadata }) => metadata.uid}
            textOf={textOf}
            empty="There is no project here yet. A new one has a database, an API and its keys in about a minute."
            columns={{
              Name: (project) => <ObjectLink object={project} />,
              Namespace: (project) =>
                isInstance(project) ? "An administrator's instance" : project.metadata.namespace,
              State: (project) => <StateCell object={project} />,
              Members: (project) => membersOf(project).length || undefined,
              Created: ({ metadata }) => <Time value={metadata.creationTimestamp} />,
            }}
          />
        )}
      </Loaded>
    </View>
  );
}
