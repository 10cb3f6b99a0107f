import { Box, Checkbox, Group, NativeSelect } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { podNameOf, primaryOf, type Project } from '@trimtab/console-core';
import { kinds } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { Failure, Loaded, Loading, Notice } from '../components/notices.tsx';
import { Preformatted } from '../components/values.tsx';
import { useSearch } from '../navigation/search.ts';
import { call } from '../server/calls.ts';
import { useWatch } from '../server/watches.ts';

interface LogProps {
  namespace: string | undefined;
  /** As `pod/container`. */
  source: string;
  previous: boolean;
}

function Log({ namespace, source, previous }: LogProps): ReactNode {
  const [name, container] = source.split('/');
  const query = { namespace, name, container, previous };
  const { data, error } = useQuery({
    queryKey: ['log', query],
    queryFn: () => call<{ text: string }>('GET', 'log', query),
    refetchInterval: 2000,
    gcTime: 0,
  });
  if (error) return <Failure title="Cannot read this log" error={error} />;
  if (!data) return <Loading what="the log" />;
  if (data.text === '') return <Notice>It has logged nothing yet.</Notice>;
  return (
    // A reversed column begins at its end, and stays there as lines are added, unless the reader scrolls away.
    <Box
      role="region"
      aria-label="Log"
      tabIndex={0}
      mah="65dvh"
      display="flex"
      style={{ flexDirection: 'column-reverse', overflow: 'auto' }}
    >
      <div>
        <Preformatted>{data.text}</Preformatted>
      </div>
    </Box>
  );
}

export function Logs({ project }: { project: Project }): ReactNode {
  const namespace = project.status?.namespace;
  const watched = useWatch(kinds.Pod, namespace !== undefined && { namespace });
  const [search, change] = useSearch();
  const primary = primaryOf(project);
  return (
    <Loaded watched={watched} what="the project's pods">
      {(pods) => {
        const sources = pods
          .flatMap(({ metadata, spec }) =>
            [...(spec?.containers ?? []), ...(spec?.initContainers ?? [])].map(
              ({ name }) => `${metadata.name}/${name}`,
            ),
          )
          .sort();
        const wanted = [search.log, primary && `${podNameOf(primary)}/database`, sources[0]];
        const source = wanted.find((each) => each && sources.includes(each));
        if (!source) return <Notice>The project has no pods.</Notice>;
        return (
          <>
            <Group align="end">
              <NativeSelect
                label="Pod and container"
                description="The last 500 lines, as they come."
                data={sources}
                value={source}
                onChange={({ target }) => change({ log: target.value })}
              />
              <Checkbox
                label="Before its last restart"
                mb={8}
                checked={Boolean(search.previous)}
                onChange={({ target }) => change({ previous: target.checked ? 'true' : undefined })}
              />
            </Group>
            <Log namespace={namespace} source={source} previous={Boolean(search.previous)} />
          </>
        );
      }}
    </Loaded>
  );
}
