import { Button, Code, Divider, Group, Paper, PasswordInput, Stack, Text, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { SessionInfo } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { Failure } from '../components/notices.tsx';
import { call, queries, queryString, sessionKey } from '../server/calls.ts';
import logo from './logo.svg';

function TokenForm(): ReactNode {
  const { mutate, error, isPending } = useMutation({
    mutationFn: (token: FormDataEntryValue | null) => call('POST', 'session', {}, { token }),
    onSuccess: () => queries.invalidateQueries({ queryKey: sessionKey }),
  });
  return (
    <form
      method="post"
      onSubmit={(event) => {
        event.preventDefault();
        mutate(new FormData(event.currentTarget).get('token'));
      }}
    >
      <Stack>
        <PasswordInput
          name="token"
          label="Token"
          description="A bearer token that the cluster takes, such as one from kubectl create token."
          autoComplete="off"
          required
          error={error?.message}
        />
        <Button type="submit" variant="default" loading={isPending}>
          Sign in with the token
        </Button>
      </Stack>
    </form>
  );
}

export function SignIn({ methods, failure }: SessionInfo): ReactNode {
  return (
    <Paper withBorder p="xl">
      <title>Sign in · Trimtab</title>
      <Stack>
        <Group gap="sm">
          <img src={logo} alt="" width={36} height={36} />
          <Title>Sign in to Trimtab</Title>
        </Group>
        {failure && <Failure title="You were not signed in" error={failure} />}
        {methods.includes('link') && (
          <Text>
            Open the link that the command printed. It works once. For a new one, run <Code>trimtab console</Code>, or
            in a checkout <Code>npm run -s cluster -- console</Code>.
          </Text>
        )}
        {methods.includes('oidc') && (
          <Button component="a" href={`/login/oidc${queryString({ next: location.pathname + location.search })}`}>
            Sign in with your company's account
          </Button>
        )}
        {methods.length > 1 && <Divider label="or" />}
        {methods.includes('token') && <TokenForm />}
      </Stack>
    </Paper>
  );
}
