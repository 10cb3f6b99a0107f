import type { SignedIn } from '@trimtab/console-core';
import type { KindNames } from '@trimtab/reconcile-kit/objects';
import { createContext, use } from 'react';
import type { WatchStore } from './watch-store.ts';

export interface Session extends SignedIn {
  /** Each user has a store of their own, so the next one at this browser is shown nothing of the last. */
  store: WatchStore;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('Only the views of someone who is signed in have a session.');
  return session;
}

export function useIsInstalled(): (kind: Pick<KindNames, 'kind'>) => boolean {
  const { kinds } = useSession();
  return ({ kind }) => kinds.includes(kind);
}
