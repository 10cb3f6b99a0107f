import { createRootRoute, createRoute, createRouter, retainSearchParams, useParams } from '@tanstack/react-router';
import type { AnyRoute } from '@tanstack/react-router';
import type { ObjectRef } from '@trimtab/reconcile-kit/objects';
import type { FunctionComponent, ReactNode } from 'react';
import { Failure, Notice } from './components/notices.tsx';
import { View } from './components/view.tsx';
import { ImportZone } from './dns/import-zone.tsx';
import { ZoneList } from './dns/zone-list.tsx';
import { ZoneView } from './dns/zone-view.tsx';
import type { Search } from './navigation/search.ts';
import { Overview } from './overview/overview.tsx';
import { NewProject } from './projects/new-project.tsx';
import { ProjectList } from './projects/project-list.tsx';
import { ProjectView } from './projects/project-view.tsx';
import { ConfigList } from './secrets/config-list.tsx';
import { ConfigView } from './secrets/config-view.tsx';
import { queryString } from './server/calls.ts';
import { Shell } from './shell/shell.tsx';
import { SignalList } from './signals/signal-list.tsx';
import { SignalView } from './signals/signal-view.tsx';

const root = createRootRoute({
  component: Shell,
  validateSearch: (search) => search as Search,
  search: { middlewares: [retainSearchParams<Search>(['namespace'])] },
  notFoundComponent: () => (
    <View title="Not found">
      <Notice>The console has no such view.</Notice>
    </View>
  ),
});

function route(path: string, Component: FunctionComponent<ObjectRef>): AnyRoute {
  function Routed(): ReactNode {
    const { namespace, name = '' }: Partial<ObjectRef> = useParams({ strict: false });
    // With the key, nothing that was revealed or typed for one object is carried over to the next.
    return <Component key={`${namespace ?? ''}/${name}`} namespace={namespace} name={name} />;
  }
  return createRoute({ getParentRoute: () => root, path, component: Routed });
}

export const router = createRouter({
  routeTree: root.addChildren([
    route('/', Overview),
    route('/projects', ProjectList),
    route('/projects/new', NewProject),
    route('/projects/$namespace/$name', ProjectView),
    route('/instances/$name', ProjectView),
    route('/dns', ZoneList),
    route('/dns/import', ImportZone),
    route('/dns/$namespace/$name', ZoneView),
    route('/secrets', ConfigList),
    route('/secrets/$namespace/$name', ConfigView),
    route('/signals', SignalList),
    route('/signals/$namespace/$name', SignalView),
  ]),
  // By default each value is JSON, and a search for 10 would be a number.
  parseSearch: (text) => Object.fromEntries(new URLSearchParams(text)),
  stringifySearch: queryString,
  defaultErrorComponent: ({ error }) => <Failure title="This view has failed" error={error} />,
});
