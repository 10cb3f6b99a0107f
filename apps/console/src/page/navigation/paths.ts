import { projectLabel, type Resource } from '@trimtab/console-core';
import type { ObjectRef } from '@trimtab/reconcile-kit/objects';
import type { Search } from './search.ts';

export interface Destination {
  to: string;
  search?: Search;
}

/** The fields by which one kind or another names what it belongs to. */
interface References {
  spec?: { projectRef?: ObjectRef; instanceRef?: ObjectRef };
  status?: { zoneRef?: ObjectRef };
}

const sections = new Map(
  Object.entries({
    SupabaseProject: 'projects',
    SupabaseInstance: 'instances',
    DNSZone: 'dns',
    SecretManagerConfig: 'secrets',
    SignalProcessing: 'signals',
  }),
);

export function pathOf(kind: string, { namespace, name }: ObjectRef): string {
  return `/${[sections.get(kind) ?? '', ...(namespace ? [namespace] : []), name].map(encodeURIComponent).join('/')}`;
}

/** The view of an object, or of what it belongs to. Unset if there is none. */
export function destinationOf(object: Resource): Destination | undefined {
  const { kind, metadata } = object;
  if (sections.has(kind)) return { to: pathOf(kind, metadata) };
  const { spec: { projectRef, instanceRef } = {}, status: { zoneRef } = {} } = object as References;
  const search = { tab: 'backups' };
  if (projectRef) return { to: pathOf('SupabaseProject', { ...projectRef, namespace: metadata.namespace }), search };
  if (instanceRef) return { to: pathOf('SupabaseInstance', instanceRef), search };
  return zoneRef && { to: pathOf('DNSZone', zoneRef), search: { find: metadata.name } };
}

/** Leaves out the instances and backups that stand behind a team's project, which is shown in their place. */
export const ofNoProject = { matchExpressions: [{ key: projectLabel, operator: 'DoesNotExist' as const }] };
