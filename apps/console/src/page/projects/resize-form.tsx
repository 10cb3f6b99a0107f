import { SimpleGrid, Text, TextInput } from '@mantine/core';
import {
  isInstance,
  problemOfBytes,
  problemOfCpu,
  problemOfMembers,
  type Project,
  type ProjectPatch,
} from '@trimtab/console-core';
import { parseQuantity } from '@trimtab/reconcile-kit/objects';
import { useState, type ReactNode } from 'react';
import { given, useFields } from '../components/fields.ts';
import { EditForm } from '../components/form.tsx';

function sizesOf({ spec: { database } }: Project): Record<'members' | 'volume' | 'cpu' | 'memory', string> {
  return {
    members: String(database?.replicas ?? ''),
    volume: String(database?.volume?.size ?? ''),
    cpu: String(database?.resources?.requests?.cpu ?? ''),
    memory: String(database?.resources?.limits?.memory ?? ''),
  };
}

export function ResizeForm({ project }: { project: Project }): ReactNode {
  const [before] = useState(() => sizesOf(project));
  const [fields, bind] = useFields(before);
  const limits = isInstance(project) ? undefined : project.status?.limits;
  // Only what was changed is sent, so that someone else's change to another field stays.
  const changed = (name: keyof typeof before): string | null | undefined =>
    fields[name].trim() === before[name] ? undefined : (given(fields[name]) ?? null);
  const [members, size, cpu, memory] = [changed('members'), changed('volume'), changed('cpu'), changed('memory')];
  const resources = {
    ...(cpu !== undefined && { requests: { cpu } }),
    ...(memory !== undefined && { limits: { memory } }),
  };
  const patch: ProjectPatch = {
    database: {
      replicas: typeof members === 'string' ? Number(members) : members,
      ...(size !== undefined && { volume: { size } }),
      ...(Object.keys(resources).length > 0 && { resources }),
    },
  };
  // The spec may have no size, or one that was refused. A project's status has the size that is in force.
  const present = (isInstance(project) ? undefined : project.status?.database?.volumeSize) ?? before.volume;
  const shrinks = size && (parseQuantity(size) ?? 0n) < (parseQuantity(present) ?? 0n);
  const usual = isInstance(project) ? 'The default' : 'As the class says';
  return (
    <EditForm
      submitLabel="Resize"
      object={project}
      patch={patch}
      problems={{
        'spec.database.replicas': problemOfMembers(members ?? undefined, limits?.databaseReplicas),
        'spec.database.volume':
          problemOfBytes(size ?? undefined, limits?.volumeSize) ??
          (shrinks ? `A volume cannot shrink from ${present}.` : undefined),
        'spec.database.resources.requests': problemOfCpu(cpu ?? undefined, limits?.cpu),
        'spec.database.resources.limits': problemOfBytes(memory ?? undefined, limits?.memory),
      }}
    >
      {(problems) => (
        <>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <TextInput
              label="Database members"
              placeholder={usual}
              inputMode="numeric"
              data-autofocus
              {...bind('members')}
              error={problems['spec.database.replicas']}
            />
            <TextInput
              label="Volume size"
              placeholder={present || usual}
              {...bind('volume')}
              error={problems['spec.database.volume']}
            />
            <TextInput
              label="CPU request"
              placeholder={usual}
              {...bind('cpu')}
              error={problems['spec.database.resources.requests']}
            />
            <TextInput
              label="Memory limit"
              placeholder={usual}
              {...bind('memory')}
              error={problems['spec.database.resources.limits']}
            />
          </SimpleGrid>
          <Text size="sm" c="dimmed">
            A change of CPU or memory restarts the members, one at a time.
          </Text>
        </>
      )}
    </EditForm>
  );
}
