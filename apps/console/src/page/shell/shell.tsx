import { Center, Container } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { SessionInfo, SignedIn } from '@trimtab/console-core';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { Failure, Loading } from '../components/notices.tsx';
import { call, sessionKey } from '../server/calls.ts';
import { SessionContext } from '../server/session.ts';
import { WatchStore } from '../server/watch-store.ts';
import { Frame } from './frame.tsx';
import { SignIn } from './sign-in.tsx';

function SignedInShell({ signedIn, canSignOut }: { signedIn: SignedIn; canSignOut: boolean }): ReactNode {
  const [store] = useState(() => new WatchStore());
  useEffect(() => store.connect(), [store]);
  const session = useMemo(() => ({ ...signedIn, store }), [signedIn, store]);
  return (
    <SessionContext value={session}>
      <Frame canSignOut={canSignOut} />
    </SessionContext>
  );
}

/** Whatever the URL is, it shows the login until there is a session, and then that view. */
export function Shell(): ReactNode {
  const { data, error } = useQuery({
    queryKey: sessionKey,
    queryFn: () => call<SessionInfo>('GET', 'session'),
    // Controllers and rights come and go.
    refetchInterval: ({ state }) => (state.status === 'error' ? 3000 : 60_000),
  });
  if (data?.signedIn)
    return (
      <SignedInShell key={data.signedIn.user} signedIn={data.signedIn} canSignOut={!data.methods.includes('link')} />
    );
  const waiting = error ? <Failure title="The console cannot start" error={error} /> : <Loading what="the console" />;
  return (
    <Center component="main" mih="100dvh" p="md">
      <Container size="xs" w="100%" p={0}>
        {data ? <SignIn {...data} /> : waiting}
      </Container>
    </Center>
  );
}
