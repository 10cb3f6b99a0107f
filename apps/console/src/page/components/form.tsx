import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { ConcurrentEdit, edit, managerOf, manifestAfter, remove, toYaml } from '@trimtab/console-core';
import type { Manifest, Resource } from '@trimtab/console-core';
import { KubeError } from '@trimtab/reconcile-kit/objects';
import { use, useState, type ReactNode } from 'react';
import { cluster } from '../server/calls.ts';
import { CloseDialog } from './action.tsx';
import { Callout, Failure } from './notices.tsx';
import { Copyable } from './values.tsx';

/** What is wrong with each field, by its path in the object. A field that is fine is there too, with no value. */
type Problems = Record<string, string | undefined>;

interface FormProps {
  submitLabel: string;
  onSubmit: () => Promise<unknown>;
  /** What it would write. Unset while that is not known. */
  manifests?: readonly Manifest[] | undefined;
  problems?: Problems;
  /** The object that it changes, which some tool may manage. */
  changes?: Resource | undefined;
  /** For what destroys data: the name that must be typed. */
  confirm?: string | undefined;
  /** Called with the object as it is now, when the user has read of a concurrent edit and goes on. */
  onRebase?: (current: Resource) => void;
  /** The fields. They get the problems, with the API server's refusals added. */
  children?: ReactNode | ((problems: Problems) => ReactNode);
}

function refusalsIn(error: unknown, paths: readonly string[]): Problems {
  if (!(error instanceof KubeError)) return {};
  const causes = [...(error.details?.causes ?? [])];
  if (error.reason === 'AlreadyExists') causes.push({ field: 'metadata.name', message: 'This name is taken.' });
  if (error.details?.kind === 'namespaces') causes.push({ field: 'metadata.namespace', message: error.message });
  return Object.fromEntries(
    causes.flatMap(({ field = '', message = '' }) => {
      const path = paths.find((each) => `${field.replaceAll('[', '.')}.`.startsWith(`${each}.`));
      // The API server repeats the value and the field before its reason, and both stand right there.
      return path ? [[path, message.replace(/^Invalid value: ("[^"]*"|[^:]*): (\S+ in body )?/, '')]] : [];
    }),
  );
}

function ManagedNotice({ object }: { object: Resource }): ReactNode {
  const manager = managerOf(object);
  if (!manager) return null;
  return (
    <Callout title={`Managed by ${manager}`} colour="yellow">
      A change that you make here may be undone. To make it last, make it where the manifest is kept.
    </Callout>
  );
}

export function Form(props: FormProps): ReactNode {
  const { submitLabel, onSubmit, manifests, problems = {}, changes, confirm, onRebase, children } = props;
  const close = use(CloseDialog);
  const { mutate, error, isPending, reset } = useMutation({ mutationFn: onSubmit, onSuccess: () => close?.() });
  const [typed, setTyped] = useState('');
  const [showsYaml, setShowsYaml] = useState(false);
  const refusals = refusalsIn(error, Object.keys(problems));
  const isUnconfirmed = confirm !== undefined && typed.trim() !== confirm;
  const hasProblems = Object.values(problems).some(Boolean);
  return (
    <form
      onChange={() => error && reset()}
      onSubmit={(event) => {
        event.preventDefault();
        if (hasProblems) event.currentTarget.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
        else if (!isUnconfirmed && !isPending) mutate();
      }}
    >
      <Stack>
        {changes && <ManagedNotice object={changes} />}
        {typeof children === 'function' ? children({ ...problems, ...refusals }) : children}
        {confirm !== undefined && (
          <TextInput
            label={`Type ${confirm} to confirm`}
            autoComplete="off"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        )}
        {error && Object.keys(refusals).length === 0 && (
          <Failure title="That was not done" error={error}>
            {error instanceof ConcurrentEdit && onRebase && (
              <Button
                display="block"
                mt="xs"
                size="xs"
                variant="default"
                onClick={() => {
                  onRebase(error.current);
                  reset();
                }}
              >
                Keep what I typed, and edit their version
              </Button>
            )}
          </Failure>
        )}
        {showsYaml &&
          (manifests ? (
            <Copyable label="YAML" value={toYaml(manifests)} />
          ) : (
            <Text size="sm">Fill in the form first.</Text>
          ))}
        <Group justify="end" gap="xs">
          {'manifests' in props && (
            <Button variant="default" mr="auto" aria-expanded={showsYaml} onClick={() => setShowsYaml(!showsYaml)}>
              {showsYaml ? 'Hide' : 'Show'} YAML
            </Button>
          )}
          {close && (
            <Button variant="default" onClick={close}>
              Cancel
            </Button>
          )}
          <Button
            type="submit"
            color={confirm === undefined ? undefined : 'red'}
            disabled={isUnconfirmed}
            loading={isPending}
          >
            {submitLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

interface EditFormProps<T> extends Pick<FormProps, 'submitLabel' | 'problems' | 'confirm' | 'children'> {
  object: T;
  patch: object;
}

/** Patches a spec. It compares with the object as it was when the form opened, and not with the live one. */
export function EditForm<T extends Resource>({ object, patch, ...form }: EditFormProps<T>): ReactNode {
  const [seen, setSeen] = useState<Resource>(object);
  return (
    <Form
      {...form}
      changes={object}
      manifests={[manifestAfter(object, patch)]}
      onRebase={setSeen}
      onSubmit={() => edit(cluster, seen, patch)}
    />
  );
}

export function DeleteForm({
  object,
  name,
  children,
}: {
  object: Resource;
  name?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Form
      submitLabel="Delete"
      changes={object}
      confirm={name ?? object.metadata.name}
      onSubmit={() => remove(cluster, object)}
    >
      <Stack fz="sm">{children}</Stack>
    </Form>
  );
}
