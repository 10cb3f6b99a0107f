import { componentLabel, type Names } from '../stack/layout.ts';

export const agentPort = 8009;
/** The agent passes only clients that ask for TLS on from here to Postgres. */
export const tlsOnlyPort = 5433;

export function databaseLabels(names: Names): Record<string, string> {
  return { ...names.labels, [componentLabel]: 'database' };
}

/** Patroni takes every pod with this label for a member, and reads the ConfigMaps that have it. */
export function scopeLabels(names: Names): Record<string, string> {
  return { 'supacontrol.io/cluster': names.of('db') };
}

/** Also the member's name in Patroni. */
export function memberPodName(names: Names, member: number): string {
  return names.of(`db-${member}-0`);
}

export function memberOfPod(names: Names, podName: string | undefined): number | undefined {
  const member = Number(podName?.at(-3));
  return Number.isInteger(member) && podName === memberPodName(names, member) ? member : undefined;
}

/** The chart's admission policy knows a member by this name. */
export function serviceAccountName(names: Names): string {
  return names.of('trimtab-member');
}
