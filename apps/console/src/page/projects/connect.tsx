import { Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { isInstance, toDotenv, type Project, type ProjectKeys } from '@trimtab/console-core';
import { kinds } from '@trimtab/reconcile-kit/objects';
import { Fragment, type ReactNode } from 'react';
import { Action } from '../components/action.tsx';
import { Failure, Notice } from '../components/notices.tsx';
import { Copyable } from '../components/values.tsx';
import { Facts, Section } from '../components/view.tsx';
import { accessTo } from '../server/access.ts';
import { call } from '../server/calls.ts';
import { StudioLink } from './studio-link.tsx';

/** The keys are fetched only on request, so the audit log has each look at them, and they leave with this tab. */
function Keys({ project }: { project: Project }): ReactNode {
  const { name, namespace } = project.metadata;
  const secret = project.status?.credentialsSecretRef;
  const {
    data: keys,
    error,
    isPending,
    mutate,
    reset,
  } = useMutation({
    mutationFn: () => call<ProjectKeys>('GET', 'keys', { name, namespace }),
  });
  const reveal = (
    <Action
      label={keys ? 'Hide the keys' : 'Reveal the keys'}
      needs={accessTo('get', kinds.Secret, secret?.namespace ?? namespace, secret?.name)}
      unless={!secret && 'The project has no keys yet.'}
      loading={isPending}
      onClick={() => (keys ? reset() : mutate())}
    />
  );
  return (
    <Section title="Keys" actions={reveal}>
      <Text size="sm" c="dimmed">
        The publishable key is for browsers. The secret key bypasses row-level security, so keep it on your servers.
      </Text>
      {error && <Failure title="Cannot read the keys" error={error} />}
      {keys && (
        <>
          {Object.entries(keys.variables).map(([variable, value]) => (
            <Copyable key={variable} label={variable} value={value} />
          ))}
          {keys.studio && (
            <Copyable label={`Studio's password, for ${keys.studio.username}`} value={keys.studio.password} />
          )}
          <Copyable label="All of them, as a .env file" value={toDotenv(keys.variables)} />
        </>
      )}
    </Section>
  );
}

function snippetsFor(project: Project): Record<string, string> {
  const { name, namespace = '' } = project.metadata;
  const target = isInstance(project) ? `${name} --instance` : `${name} --namespace ${namespace}`;
  const secretName = isInstance(project) ? undefined : project.status?.secretName;
  return {
    'In JavaScript': [
      "import { createClient } from '@supabase/supabase-js';\n",
      'const supabase = createClient(process.env.SUPABASE_URL, process.env.SUPABASE_PUBLISHABLE_KEY);',
    ].join('\n'),
    ...(secretName && { "In a pod's container": `envFrom:\n  - secretRef: { name: ${secretName} }` }),
    'A .env file on your laptop': `trimtab project env ${target} >.env`,
    'A SQL prompt': `trimtab project psql ${target}`,
    'A URL for the Supabase CLI': `trimtab project proxy ${target}`,
  };
}

export function Connect({ project }: { project: Project }): ReactNode {
  const { apiUrl, credentialsVersion } = project.status ?? {};
  return (
    <>
      <Section title="Addresses">
        {apiUrl ? <Copyable label="API" value={apiUrl} /> : <Notice>The project has no address yet.</Notice>}
        <Facts facts={{ Studio: <StudioLink project={project} /> }} />
      </Section>
      {/* After a rotation, the keys that were revealed no longer work. */}
      <Fragment key={credentialsVersion}>
        <Keys project={project} />
      </Fragment>
      <Section title="Snippets">
        {Object.entries(snippetsFor(project)).map(([label, value]) => (
          <Copyable key={label} label={label} value={value} />
        ))}
        <Text size="sm" c="dimmed">
          For any cluster but the local one, add --context and its name to the commands.
        </Text>
      </Section>
    </>
  );
}
