import { Paper, SimpleGrid, Text } from '@mantine/core';
import {
  chartSelector,
  isUrgentSignal,
  needsAttention,
  recordKinds,
  trimtabKinds,
  type Resource,
} from '@trimtab/console-core';
import { kinds } from '@trimtab/reconcile-kit/objects';
import type { ReactNode } from 'react';
import { Loaded, Notice } from '../components/notices.tsx';
import { View } from '../components/view.tsx';
import { TextLink } from '../navigation/link.tsx';
import { ofNoProject } from '../navigation/paths.ts';
import { useNamespace } from '../navigation/search.ts';
import { useIsInstalled, useSession } from '../server/session.ts';
import type { Watched } from '../server/watch-store.ts';
import { isForbidden, together, useWatch, useWatches } from '../server/watches.ts';
import { NotReady, UrgentSignals } from './troubles.tsx';

/** An instance repeats what these say, so each problem is told once. */
const internalKinds = ['SupabaseDatabase', 'SupabaseArchive'];

const tiles = [
  { label: 'Projects', to: '/projects', kinds: ['SupabaseProject', 'SupabaseInstance'] },
  { label: 'Zones', to: '/dns', kinds: ['DNSZone'] },
  { label: 'Records', to: '/dns', kinds: recordKinds.map(({ kind }) => kind) },
  { label: 'Secret configs', to: '/secrets', kinds: ['SecretManagerConfig'] },
  { label: 'Signals', to: '/signals', kinds: ['SignalProcessing'] },
];

function Tile({ label, to, watched }: { label: string; to: string; watched: Watched<Resource> }): ReactNode {
  const { objects = [], total } = watched;
  const [urgent, notReady] = [objects.filter(isUrgentSignal).length, objects.filter(needsAttention).length];
  const troubles = [urgent > 0 && `${urgent} urgent`, notReady > 0 && `${notReady} not ready`].filter(Boolean);
  const summary = troubles.join(', ') || (total > 0 ? 'All is well' : 'None yet');
  return (
    <Paper withBorder p="md" role="group" aria-label={label}>
      <TextLink to={to}>{label}</TextLink>
      <Text fz={28} fw={700}>
        {isForbidden(watched) ? '–' : total.toLocaleString('en')}
      </Text>
      <Text size="sm" c="dimmed">
        {isForbidden(watched) ? 'You may not see them' : summary}
      </Text>
    </Paper>
  );
}

export function Overview(): ReactNode {
  const [namespace, isInstalled, { seesAllNamespaces }] = [useNamespace(), useIsInstalled(), useSession()];
  const shown = trimtabKinds.filter(
    (kind) => isInstalled(kind) && !internalKinds.includes(kind.kind) && (kind.namespaced || !namespace),
  );
  const parts = useWatches<Resource>(
    shown.map(({ kind, namespaced }) => ({
      kind,
      namespace,
      labelSelector: namespaced ? undefined : ofNoProject,
      onlyNeedingAttention: true,
    })),
  );
  const { objects: deployments = [] } = useWatch(
    kinds.Deployment,
    seesAllNamespaces && { labelSelector: chartSelector },
  );
  const down = deployments.filter(({ status }) => !status?.readyReplicas);
  const partsOf = (wanted: readonly string[]): Watched<Resource>[] =>
    parts.filter((_, index) => wanted.includes(shown[index]?.kind ?? ''));
  return (
    <View title="Overview" above={namespace ? `The namespace ${namespace}` : 'All namespaces'}>
      <Loaded watched={together(parts)} what={namespace ? `anything in ${namespace}` : 'the overview'}>
        {(objects) => (
          <>
            {shown.length === 0 ? (
              <Notice>No controller of Trimtab is installed in this cluster.</Notice>
            ) : (
              <NotReady objects={objects.filter(needsAttention)} deployments={down} />
            )}
            <UrgentSignals signals={objects.filter(isUrgentSignal)} />
            <SimpleGrid cols={{ base: 2, md: 5 }}>
              {tiles
                .filter((tile) => partsOf(tile.kinds).length > 0)
                .map((tile) => (
                  <Tile key={tile.label} {...tile} watched={together(partsOf(tile.kinds))} />
                ))}
            </SimpleGrid>
          </>
        )}
      </Loaded>
    </View>
  );
}
