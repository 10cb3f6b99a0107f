import { SecretManagerConfig } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { DataTable } from '../components/data-table.tsx';
import { Loaded } from '../components/notices.tsx';
import { gravityOf, StateCell } from '../components/state.tsx';
import { View } from '../components/view.tsx';
import { ObjectLink } from '../navigation/link.tsx';
import { useNamespace } from '../navigation/search.ts';
import { useWatch } from '../server/watches.ts';

const stores = { vault: 'Vault', aws: 'AWS', gcp: 'Google Cloud', azure: 'Azure', kubernetes: 'Kubernetes' };

export const storeOf = ({ spec }: SecretManagerConfig): string | undefined =>
  Object.entries(stores).find(([field]) => field in spec.provider)?.[1];

export const sourceOf = ({ spec: { sourceRef } }: SecretManagerConfig): string =>
  `${sourceRef.kind ?? 'GitRepository'} ${sourceRef.name}`;

const textOf = (config: SecretManagerConfig): string =>
  [gravityOf(config), config.metadata.name, config.metadata.namespace, sourceOf(config), storeOf(config)].join(' ');

export function ConfigList(): ReactNode {
  const watched = useWatch(SecretManagerConfig, { namespace: useNamespace() });
  return (
    <View title="Secrets">
      <Loaded watched={watched} what="secret configs">
        {(configs) => (
          <DataTable
            label="Configs"
            rows={configs}
            keyOf={({ metadata }) => metadata.uid}
            textOf={textOf}
            empty="There is no SecretManagerConfig here yet. One keeps the secrets of a repository or a project in a store."
            columns={{
              Name: (config) => <ObjectLink object={config} />,
              Namespace: ({ metadata }) => metadata.namespace,
              State: (config) => <StateCell object={config} />,
              Source: sourceOf,
              // A digest is long, and its start tells it from others.
              Revision: ({ status }) => status?.sourceRevision?.replace(/([0-9a-f]{10})[0-9a-f]+$/, '$1'),
              Store: storeOf,
              'In sync': ({ status }) => status?.secretsSynced,
            }}
          />
        )}
      </Loaded>
    </View>
  );
}
