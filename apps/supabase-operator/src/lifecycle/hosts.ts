import { kinds, ownerUidOf, retry, type ObjectOf, type Outcome } from '@trimtab/reconcile-kit';
import type { InstanceStatus, SupabaseInstance } from '../api/supabase-instance.ts';
import { withdrawApiUrl } from '../keys/exported-values.ts';
import type { InstanceContext } from '../operator/context.ts';
import type { Layout } from '../stack/layout.ts';
import { reportFailure } from './report.ts';

const prefix = 'host/';
const urlFields = ['apiUrl', 'studioUrl'] as const;

const hostOf = (url: string): string => url.replace(/^\w+:\/\//, '');

/** The hosts that an instance tells its clients to use. */
export function publishedHosts(status: InstanceStatus | undefined): string[] {
  return urlFields.flatMap((field) => status?.[field] ?? []).map(hostOf);
}

function routedHosts({ spec }: ObjectOf<typeof kinds.Ingress>): string[] {
  return (spec?.rules ?? []).flatMap(({ host }) => host ?? []);
}

/** A host can be in use and have no Lease, since version 0.1.0 made none. It then belongs to the oldest of its users. */
function oldestPublisher({ operator }: InstanceContext, host: string): SupabaseInstance | undefined {
  const ageOf = ({ metadata }: SupabaseInstance): string => `${metadata.creationTimestamp} ${metadata.name}`;
  return operator.publishersOf(host).sort((one, other) => ageOf(one).localeCompare(ageOf(other)))[0];
}

function looksTaken(context: InstanceContext, host: string): boolean {
  const lease = context.operator.reservations.read(context.run, prefix + host);
  const holderUid = lease ? ownerUidOf(lease) : oldestPublisher(context, host)?.metadata.uid;
  return holderUid !== undefined && holderUid !== context.instance.metadata.uid;
}

/** Returns the other instance that has the host, or nothing once this one has it. */
async function reserveHost(context: InstanceContext, host: string): Promise<SupabaseInstance | undefined> {
  const { instance, run, operator } = context;
  const oldest = operator.reservations.read(run, prefix + host) ? undefined : oldestPublisher(context, host);
  if (!oldest || oldest.metadata.uid === instance.metadata.uid)
    return operator.reservations.reserve(run, instance, prefix + host);
  // Read through the run, so that its giving up the host wakes this instance.
  return run.read(operator.instances, oldest.metadata);
}

async function stopUsing(context: InstanceContext, host: string): Promise<void> {
  const { run } = context;
  // Only status remembers a host that is no longer wanted, so it forgets the host last.
  const ingresses = run.children(kinds.Ingress).filter((ingress) => routedHosts(ingress).includes(host));
  await Promise.all(ingresses.map(({ metadata }) => run.remove(kinds.Ingress, metadata)));
  await withdrawApiUrl(context, host);
  for (const field of urlFields) if (hostOf(run.status[field] ?? '') === host) run.status[field] = undefined;
  run.status.endpoints &&= run.status.endpoints.filter(({ hostname }) => hostname !== host);
}

/** Frees the hosts that are neither `wanted`, nor published, nor still in an Ingress. */
export async function releaseUnusedHosts(
  { instance, run, operator }: InstanceContext,
  wanted: string[],
): Promise<void> {
  const used = [...wanted, ...publishedHosts(run.status), ...run.children(kinds.Ingress).flatMap(routedHosts)];
  await operator.reservations.release(
    run,
    instance,
    (name) => name.startsWith(prefix) && !used.includes(name.slice(prefix.length)),
  );
}

/** Two Ingresses for one host would send one project's keys to the other. So the run ends unless it has all its hosts. */
export async function reserveHosts(context: InstanceContext, { ingress }: Layout): Promise<Outcome | undefined> {
  const { instance, run } = context;
  if (instance.metadata.deletionTimestamp) return undefined;
  const wanted = Object.values(ingress.hosts);
  const published = publishedHosts(run.status);
  const refusals: string[] = [];
  // All ask in one order, and a loser asks for no further host, so that two who want the same pair do not get one each.
  // What looks taken comes first, or each retry would reserve the other host only to release it again.
  const hosts = [...wanted, ...published].sort();
  for (const host of new Set([...hosts.filter((each) => looksTaken(context, each)), ...hosts])) {
    if (refusals.length > 0 && !published.includes(host)) continue;
    const holder = await reserveHost(context, host);
    if (!holder) continue;
    await stopUsing(context, host);
    if (wanted.includes(host)) refusals.push(`The host ${host} belongs to SupabaseInstance ${holder.metadata.name}.`);
  }
  await releaseUnusedHosts(context, refusals.length > 0 ? [] : wanted);
  if (refusals.length === 0) return undefined;
  const refusal = retry('HostTaken', `${refusals.join(' ')} Set another in ingress.apiHost or ingress.studioHost.`);
  return reportFailure(run, 'IngressReady', refusal);
}
