import { isInstance, SupabaseInstance, SupabaseProject, type Project } from '@trimtab/console-core';
import type { ObjectRef } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { Events } from '../components/events.tsx';
import { Problem, StateBadge } from '../components/state.tsx';
import { ObjectView, View, ViewTabs } from '../components/view.tsx';
import { Backups } from './backups.tsx';
import { Connect } from './connect.tsx';
import { Logs } from './logs.tsx';
import { Migrations } from './migrations.tsx';
import { Previews } from './previews.tsx';
import { Settings } from './settings.tsx';
import { Status } from './status.tsx';

export function ProjectView(at: ObjectRef): ReactNode {
  return (
    <ObjectView<Project> kind={at.namespace ? SupabaseProject : SupabaseInstance} at={at}>
      {(project) => (
        <View
          title={at.name}
          above={at.namespace ? `Project in ${at.namespace}` : "An administrator's instance"}
          badge={<StateBadge object={project} />}
        >
          <Problem object={project} />
          <ViewTabs
            tabs={{
              Status: <Status project={project} />,
              Connect: <Connect project={project} />,
              Backups: <Backups project={project} />,
              Migrations: <Migrations project={project} />,
              Previews: !isInstance(project) && <Previews project={project} />,
              Logs: <Logs project={project} />,
              Events: <Events object={project} podNamespace={project.status?.namespace} />,
              Settings: <Settings project={project} />,
            }}
          />
        </View>
      )}
    </ObjectView>
  );
}
