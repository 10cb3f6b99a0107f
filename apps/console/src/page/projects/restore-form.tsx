import { NativeSelect, Radio, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import {
  copyNotices,
  copyOf,
  create,
  kindOf,
  nameAt,
  newRestore,
  problemOfName,
  SupabaseRestore,
} from '@trimtab/console-core';
import type { Access, Project } from '@trimtab/console-core';
import { useState, type ReactNode } from 'react';
import { useFields } from '../components/fields.ts';
import { Form } from '../components/form.tsx';
import { Callout } from '../components/notices.tsx';
import { Time } from '../components/values.tsx';
import { pathOf } from '../navigation/paths.ts';
import { accessTo, useDenial } from '../server/access.ts';
import { cluster } from '../server/calls.ts';
import { instantOf, localZoneName, wallClockAt, type Zone } from './moments.ts';
import { useNow } from './now.ts';

interface RestoreProps {
  project: Project;
  /** Where its SupabaseRestores are. */
  namespace: string;
  /** Unset: a moment is asked for. */
  backup?: string | undefined;
  /** The moment to suggest. Default: now. */
  time?: string | undefined;
  /** The way to suggest. Default: a copy, which destroys nothing. */
  way?: 'copy' | 'in place';
}

/** Either right is enough to open the form. */
export function accessToRestore({ project, namespace }: RestoreProps): [inPlace: Access, asCopy: Access] {
  return [
    accessTo('create', SupabaseRestore, namespace),
    accessTo('create', kindOf(project), project.metadata.namespace),
  ];
}

function problemOfMoment(instant: number | string, { status }: Project, now: number): string | undefined {
  if (typeof instant === 'string') return instant;
  if (instant > now + 1000) return 'This moment has not come yet. Check the time zone.';
  return instant < Date.parse(status?.database?.recoverableFrom ?? '')
    ? 'The archive does not go back this far.'
    : undefined;
}

export function RestoreForm({ project, namespace, backup, time: suggested, way = 'copy' }: RestoreProps): ReactNode {
  const { name } = project.metadata;
  const [now, navigate] = [useNow(), useNavigate()];
  const [restoreName] = useState(() => nameAt(project, new Date()));
  const firstWallClock = wallClockAt(suggested ? Date.parse(suggested) : now, 'local');
  const [fields, bind] = useFields({ way, name: `${name}-copy`, wallClock: firstWallClock, zone: 'local' });
  const [inPlace, asCopy] = accessToRestore({ project, namespace });
  const [inPlaceDenial, copyDenial] = [useDenial(inPlace), useDenial(asCopy)];
  const isCopy = fields.way === 'copy' && !copyDenial;

  const instant = instantOf(fields.wallClock, fields.zone as Zone);
  // The input has whole seconds, and the moment that undoes a restore is finer.
  const isAsSuggested = suggested !== undefined && fields.wallClock === firstWallClock && fields.zone === 'local';
  const typedTime = typeof instant === 'number' ? new Date(instant).toISOString() : undefined;
  const time = isAsSuggested ? suggested : typedTime;
  const point = backup ? { backup } : { time };
  const manifest = isCopy
    ? copyOf(project, { name: fields.name.trim(), ...point })
    : newRestore(project, restoreName, point, namespace);
  async function submit(): Promise<void> {
    await create(cluster, manifest);
    if (isCopy) await navigate({ to: pathOf(manifest.kind, manifest.metadata) });
  }
  return (
    <Form
      submitLabel={isCopy ? 'Create the copy' : 'Restore in place'}
      confirm={isCopy ? undefined : name}
      manifests={[manifest]}
      onSubmit={submit}
      problems={{
        ...(isCopy && { 'metadata.name': problemOfName(fields.name.trim()) }),
        ...(!backup && { 'spec.time': isAsSuggested ? undefined : problemOfMoment(instant, project, now) }),
      }}
    >
      {(problems) => (
        <>
          {!backup && (
            <Stack gap={4}>
              <SimpleGrid cols={{ base: 1, xs: 2 }}>
                <TextInput
                  type="datetime-local"
                  step={1}
                  label="Moment"
                  required
                  data-autofocus
                  {...bind('wallClock')}
                  error={problems['spec.time']}
                />
                <NativeSelect
                  label="Time zone"
                  data={[{ value: 'local', label: `${localZoneName} (yours)` }, 'UTC']}
                  {...bind('zone')}
                />
              </SimpleGrid>
              <Text size="sm" c="dimmed">
                {time && `That is ${time}. `}The archive begins at{' '}
                <Time value={project.status?.database?.recoverableFrom} />.
              </Text>
            </Stack>
          )}
          <Radio.Group label="Restore" {...bind('way')} value={isCopy ? 'copy' : 'in place'}>
            <Stack gap="xs" mt={4}>
              <Radio
                value="copy"
                label="As a copy"
                disabled={Boolean(copyDenial)}
                description={copyDenial ?? `A new project, with keys of its own. ${name} is not touched.`}
              />
              <Radio
                value="in place"
                label="In place"
                disabled={Boolean(inPlaceDenial)}
                description={
                  inPlaceDenial ??
                  `${name} is down meanwhile, and loses what was written since. It keeps its keys, and the restore can be undone.`
                }
              />
            </Stack>
          </Radio.Group>
          {isCopy && (
            <TextInput label="Name of the copy" required {...bind('name')} error={problems['metadata.name']} />
          )}
          {isCopy &&
            copyNotices(project, point).map((notice) => (
              <Callout key={notice} title="Before you copy" colour="yellow">
                {notice}
              </Callout>
            ))}
        </>
      )}
    </Form>
  );
}
