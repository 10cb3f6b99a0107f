// The spec of a project's instance: the class's settings, with the team's over them.
import type { Quantity } from '@trimtab/reconcile-kit';
import { componentNames, type Components } from '../api/components.ts';
import type { Resources } from '../api/resources.ts';
import type { ClassSpec, Limits } from '../api/supabase-class.ts';
import type { InstanceSpec, SupabaseInstance } from '../api/supabase-instance.ts';
import type { SupabaseProject } from '../api/supabase-project.ts';
import { copyPrefix } from '../operator/teams-terms.ts';
import { filesVolume } from '../services/storage.ts';
import type { Settings } from '../settings.ts';
import { isEnabled, layOut } from '../stack/layout.ts';
import { volumeSize } from '../stack/member-names.ts';
import { namespaceOf } from './context.ts';
import { exceeds } from './limits.ts';
import { instanceNameFor } from './names.ts';
import { isMap, withRenamed } from './references.ts';

export type RestoreFrom = Components['database']['restoreFrom'];

export interface Facts {
  project: SupabaseProject;
  offer: ClassSpec;
  settings: Settings;
  live: SupabaseInstance | undefined;
  restoreFrom: RestoreFrom;
}

/** An address and its credentials go together. Merged, the team's mail server would get the class's password. */
const wholeFields = ['smtp', 's3', 'resources'];
const listsByName = ['providers', 'sources', 'env'];

function merged(base: unknown, own: unknown, field = ''): unknown {
  if (Array.isArray(base) && Array.isArray(own) && listsByName.includes(field))
    return [...new Map([base, own].flat().map((item: { name: string }) => [item.name, item])).values()];
  if (!isMap(base) || !isMap(own) || wholeFields.includes(field)) return own ?? base;
  const fields = new Set([...Object.keys(base), ...Object.keys(own)]);
  return Object.fromEntries([...fields].map((name) => [name, merged(base[name], own[name], name)]));
}

const overlay = (...layers: object[]): InstanceSpec =>
  layers.reduce((base, own) => merged(base, own) as object) as InstanceSpec;

/** It was an administrator's before it was the team's. */
export function isHandedOver(
  { metadata }: SupabaseProject,
  live: SupabaseInstance | undefined,
): live is SupabaseInstance {
  return live !== undefined && live.metadata.name !== instanceNameFor(metadata);
}

function teamsPart({ project }: Facts, projectName: string): object {
  const { className, expiresAfter, cloneFrom, paused = false, migrations, database, ...rest } = project.spec;
  const { restoreFrom, ...postgres } = database ?? {};
  const own = withRenamed({ ...rest, database: postgres }, ({ name }) => copyPrefix(projectName, 'team') + name);
  const sourceRef = migrations && { ...migrations.sourceRef, namespace: namespaceOf(project) };
  return { ...own, projectName, paused, migrations: migrations && { ...migrations, sourceRef } };
}

const least = (amount: Quantity, limit: Quantity | undefined): Quantity =>
  limit !== undefined && exceeds(amount, limit) ? limit : amount;
const most = (amount: Quantity, other: Quantity | undefined): Quantity =>
  other !== undefined && exceeds(other, amount) ? other : amount;

/** A container with no limit could take a whole node. With only a limit, it would request all of that. */
function bounded({ requests = {}, limits = {} }: Resources, offered: Limits, usualMemory: string): Resources {
  const bounds = { requests: { ...requests }, limits: { ...limits } };
  for (const [name, usual] of [
    ['cpu', '10m'],
    ['memory', usualMemory],
  ] as const) {
    const limit = offered[name];
    if (limit === undefined || limits[name] !== undefined) continue;
    bounds.requests[name] ??= least(usual, limit);
    bounds.limits[name] = most(limit, requests[name]);
  }
  return bounds;
}

function containerLimits(components: Components, limits: Limits): object {
  if ((limits.cpu ?? limits.memory) === undefined) return {};
  const enabled = componentNames.filter((name) => isEnabled(components, name));
  return Object.fromEntries(
    enabled.map((name) => [
      name,
      { resources: bounded(components[name].resources ?? {}, limits, name === 'database' ? '256Mi' : '64Mi') },
    ]),
  );
}

/** Where the team gives no size, a volume fits the limit. It never shrinks, whatever is changed or taken out later. */
function volumeSizes({ project, live, offer, settings }: Facts, spec: InstanceSpec): object {
  const layout = layOut(spec, settings);
  const { components } = layout;
  const usual = {
    database: volumeSize(components.database),
    storage: filesVolume({ ...layout, adopted: undefined }).claim.size,
  };
  const hasVolume = {
    database: !components.database.external,
    storage: isEnabled(components, 'storage') && !components.storage.s3,
  };
  const sizes = (['database', 'storage'] as const).flatMap((name) => {
    const present = live?.spec[name]?.volume?.size;
    const size = isHandedOver(project, live) ? present : most(least(usual[name], offer.limits?.volumeSize), present);
    const isNeeded = hasVolume[name] && size !== undefined && project.spec[name]?.volume?.size === undefined;
    return isNeeded ? [[name, { volume: { size } }] as const] : [];
  });
  return Object.fromEntries(sizes);
}

/** A clone has its source's users. With no server and no hook, Auth drops their mails, wherever its settings come from. */
function noMail({ project, restoreFrom }: Facts, components: Components): object {
  if (restoreFrom?.instance === undefined || project.spec.cloneFrom?.sendMail || !isEnabled(components, 'auth'))
    return {};
  const env = [
    { name: 'GOTRUE_SMTP_HOST', value: '' },
    { name: 'GOTRUE_HOOK_SEND_EMAIL_ENABLED', value: 'false' },
  ];
  return { auth: { env } };
}

function clients({ project }: Facts, { database }: Components): object {
  return { database: { allowFrom: [...new Set([...(database.allowFrom ?? []), namespaceOf(project)])] } };
}

/**
 * For an instance that was handed over, this is only what the team sets. Server-side apply leaves the rest as the
 * administrator wrote it, and the class's settings are left out because they would restart its pods.
 */
export function planInstance(facts: Facts): InstanceSpec {
  const { project, offer, settings, live, restoreFrom } = facts;
  if (isHandedOver(project, live)) {
    const own = teamsPart(facts, live.spec.projectName);
    return overlay(
      own,
      clients(facts, layOut(live.spec, settings).components),
      volumeSizes(facts, overlay(live.spec, own)),
    );
  }
  const projectName = instanceNameFor(project.metadata);
  const spec = overlay(
    // With a domain in its spec, an instance does not take the hosts that a backup names.
    { ingressDomain: settings.DEFAULT_INGRESS_DOMAIN, database: { restoreFrom } },
    withRenamed(offer.instance ?? {}, ({ name }) => copyPrefix(projectName, 'class') + name),
    teamsPart(facts, projectName),
  );
  const { components } = layOut(spec, settings);
  const bounds = [containerLimits(components, offer.limits ?? {}), volumeSizes(facts, spec)];
  return overlay(spec, clients(facts, components), ...bounds, noMail(facts, components));
}
