import { Autocomplete } from '@mantine/core';
import { useLocation, useNavigate } from '@tanstack/react-router';
import { kinds } from '@trimtab/reconcile-kit/objects';
import { useState, type ReactNode } from 'react';
import { lastNamespaceKey, useNamespace } from '../navigation/search.ts';
import { useSession } from '../server/session.ts';
import { useWatch } from '../server/watches.ts';

const everyNamespace = 'All namespaces';

/** The namespaces to suggest. Those that hold a project's pods are the operator's, and have nothing of the user's. */
export function useNamespaces(isWanted = true): string[] {
  const { seesAllNamespaces, namespaces } = useSession();
  const { objects } = useWatch(kinds.Namespace, seesAllNamespaces && isWanted && {});
  const listed = (objects ?? []).filter(({ metadata }) => !metadata.labels?.['reconcile-kit/owner-kind']);
  return [...new Set([...namespaces, ...listed.map(({ metadata }) => metadata.name)])].sort();
}

/** It takes any name, since most users may not list namespaces. */
export function NamespacePicker({ label = 'Namespace' }: { label?: string }): ReactNode {
  const { seesAllNamespaces } = useSession();
  const current = useNamespace();
  const [typed, setTyped] = useState<string>();
  const suggested = useNamespaces(typed !== undefined);
  const section = useLocation({ select: ({ pathname }) => pathname.split('/')[1] ?? '' });
  const navigate = useNavigate();
  function choose(text: string): void {
    const namespace = text === everyNamespace ? '' : text.trim().toLowerCase();
    if (namespace) localStorage.setItem(lastNamespaceKey, namespace);
    setTyped(undefined);
    void navigate({
      to: `/${section.replace('instances', 'projects')}`,
      search: { namespace: namespace || undefined },
    });
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        choose(typed ?? current ?? '');
      }}
    >
      <Autocomplete
        label={label}
        placeholder={current ?? (seesAllNamespaces ? everyNamespace : 'Type one, and press Enter')}
        data={seesAllNamespaces ? [everyNamespace, ...suggested] : suggested}
        limit={50}
        value={typed ?? current ?? ''}
        onFocus={() => setTyped('')}
        onBlur={() => setTyped(undefined)}
        onChange={(text) => setTyped(text === everyNamespace ? '' : text)}
        onOptionSubmit={choose}
      />
    </form>
  );
}
