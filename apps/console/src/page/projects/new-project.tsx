import { Autocomplete, Paper, SimpleGrid, TextInput } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import {
  create,
  newProject,
  problemOfBytes,
  problemOfMembers,
  problemOfName,
  SupabaseClass,
  SupabaseProject,
} from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { given, useFields } from '../components/fields.ts';
import { Form } from '../components/form.tsx';
import { View } from '../components/view.tsx';
import { pathOf } from '../navigation/paths.ts';
import { useNamespace } from '../navigation/search.ts';
import { cluster } from '../server/calls.ts';
import { useWatch } from '../server/watches.ts';
import { useNamespaces } from '../shell/namespace-picker.tsx';

export function NewProject(): ReactNode {
  const [scope, namespaces, navigate] = [useNamespace(), useNamespaces(), useNavigate()];
  const [fields, bind] = useFields({
    name: '',
    namespace: scope ?? 'default',
    className: 'default',
    members: '',
    volume: '',
  });
  const [name, members, volumeSize] = [fields.name.trim(), given(fields.members), given(fields.volume)];
  const className = given(fields.className) ?? 'default';

  // A team may not read classes. What its other projects use and are allowed tells it of them.
  const { objects: classes = [] } = useWatch(SupabaseClass);
  const { objects: others = [] } = useWatch(SupabaseProject, scope !== undefined && { namespace: scope });
  const classOf = ({ spec }: SupabaseProject): string => spec.className ?? 'default';
  const classNames = new Set([...classes.map(({ metadata }) => metadata.name), ...others.map(classOf)]);
  const limits =
    classes.find(({ metadata }) => metadata.name === className)?.spec.limits ??
    others.find((other) => classOf(other) === className)?.status?.limits;

  const manifest = newProject({
    name,
    namespace: fields.namespace.trim(),
    className: className === 'default' ? undefined : className,
    replicas: members === undefined ? undefined : Number(members),
    volumeSize,
  });
  async function submit(): Promise<void> {
    await create(cluster, manifest);
    await navigate({ to: pathOf(manifest.kind, manifest.metadata) });
  }
  return (
    <View title="New project">
      <Paper withBorder p="md" maw={640}>
        <Form
          submitLabel="Create the project"
          onSubmit={submit}
          manifests={[manifest]}
          problems={{
            'metadata.name': name ? problemOfName(name) : undefined,
            'metadata.namespace': undefined,
            'spec.className': undefined,
            'spec.database.replicas': problemOfMembers(members, limits?.databaseReplicas),
            'spec.database.volume': problemOfBytes(volumeSize, limits?.volumeSize),
          }}
        >
          {(problems) => (
            <>
              <TextInput
                label="Name"
                required
                autoFocus
                autoCapitalize="none"
                {...bind('name')}
                error={problems['metadata.name']}
              />
              <SimpleGrid cols={{ base: 1, xs: 2 }}>
                <Autocomplete
                  label="Namespace"
                  description="Its keys arrive in a Secret there."
                  required
                  data={namespaces}
                  limit={50}
                  {...bind('namespace')}
                  error={problems['metadata.namespace']}
                />
                <Autocomplete
                  label="Class"
                  description="What your administrator offers."
                  data={[...classNames]}
                  {...bind('className')}
                  error={problems['spec.className']}
                />
                <TextInput
                  label="Database members"
                  description="With 2 or more, it fails over by itself."
                  placeholder="As the class says"
                  inputMode="numeric"
                  {...bind('members')}
                  error={problems['spec.database.replicas']}
                />
                <TextInput
                  label="Volume size"
                  description="For each member, such as 20Gi."
                  placeholder="As the class says"
                  {...bind('volume')}
                  error={problems['spec.database.volume']}
                />
              </SimpleGrid>
            </>
          )}
        </Form>
      </Paper>
    </View>
  );
}
