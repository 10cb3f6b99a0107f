// Three versions that differ in every way that loses something: a field, a unit, an enum, a list's length and its order.
import { z } from 'zod';
import { defineResource } from '../../src/index.ts';
import { defineVersions } from '../../src/webhooks.ts';

const keyedByName = { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] };
const extra = z.record(z.string(), z.unknown()).optional();

export function backupsIn(group) {
  const names = { group, kind: 'Backup', plural: 'backups' };
  const hubSpec = z.object({
    schedule: z.object({ cron: z.string(), timeZone: z.string().optional() }),
    days: z.int().min(1).max(1000).optional(),
    mode: z.enum(['Full', 'Incremental', 'Off']).optional(),
    targets: z.array(z.object({ url: z.string(), region: z.string().default('eu') })).optional(),
    tags: z
      .array(z.object({ name: z.string(), value: z.string(), note: z.string().optional() }))
      .meta(keyedByName)
      .optional(),
    encryption: z.object({ key: z.string(), cipher: z.string().optional() }).optional(),
    owner: z.string().nullable().optional(),
    extra,
  });
  const Hub = defineResource({
    ...names,
    version: 'v2',
    spec: hubSpec,
    status: z.object({ last: z.string(), bytes: z.int() }),
  });
  const Beta = defineResource({
    ...names,
    version: 'v2beta1',
    spec: hubSpec.omit({ encryption: true }),
    status: z.object({ last: z.string() }),
  });
  const Old = defineResource({
    ...names,
    version: 'v1',
    spec: z.object({
      cron: z.string(),
      hours: z.int().min(1).max(24_000).optional(),
      mode: z.enum(['Full', 'Off']).optional(),
      target: z.string().optional(),
      tags: z.record(z.string(), z.string()).optional(),
      legacy: z.boolean().optional(),
      extra,
    }),
    status: z.object({ lastBackup: z.string() }),
  });
  const spec = {
    toHub: ({ cron, hours, mode, target, tags, extra }) => ({
      schedule: { cron },
      days: hours && Math.ceil(hours / 24),
      mode,
      targets: target === undefined ? undefined : [{ url: target }],
      tags: tags && Object.entries(tags).map(([name, value]) => ({ name, value })),
      extra,
    }),
    fromHub: ({ schedule, days, mode, targets, tags, extra }) => ({
      cron: schedule?.cron,
      hours: days && days * 24,
      mode: mode === 'Incremental' ? 'Full' : mode,
      target: targets?.[0]?.url,
      tags: tags && Object.fromEntries(tags.map(({ name, value }) => [name, value])),
      extra,
    }),
  };
  const status = { toHub: ({ lastBackup }) => ({ last: lastBackup }), fromHub: ({ last }) => ({ lastBackup: last }) };
  const same = (value) => value;
  /** `old` overrides the options of v1. */
  const versions = (old = {}) =>
    defineVersions(Hub)
      .with(Old, { spec, status, ...old })
      .with(Beta, { spec: { toHub: same, fromHub: same } });
  return { Hub, Beta, Old, spec, status, versions };
}
