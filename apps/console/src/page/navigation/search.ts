import { useLocation, useNavigate } from '@tanstack/react-router';
import { useSession } from '../server/session.ts';

export type Search = Record<string, string | undefined>;

/** The last namespace that someone chose who cannot list them, so that they type it only once. */
export const lastNamespaceKey = 'trimtab-namespace';

/** The state of a view is in its URL, so that it survives a reload and can be sent to a colleague. */
export function useSearch(): [Search, (changes: Search, options?: { replace: boolean }) => void] {
  const search = useLocation().search as Search;
  const navigate = useNavigate();
  const change = (changes: Search, { replace } = { replace: true }): void =>
    void navigate({ to: '.', search: (before: Search) => ({ ...before, ...changes }), replace, resetScroll: false });
  return [search, change];
}

/** The namespace that lists are about. Unset for all of them, and for a user whose namespace is not known yet. */
export function useNamespace(): string | undefined {
  const [{ namespace }] = useSearch();
  const { seesAllNamespaces, namespaces } = useSession();
  if (namespace || seesAllNamespaces) return namespace;
  const last = localStorage.getItem(lastNamespaceKey) ?? undefined;
  return last && namespaces.includes(last) ? last : (namespaces[0] ?? last);
}
