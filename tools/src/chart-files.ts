// The parts of the Helm chart that follow from the apps' source.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { z } from 'zod';
import { settingSchema } from './setting-schema.ts';
import { root } from './workspace.ts';

type Schema = Record<string, unknown>;

interface App {
  settings: { shape?: Record<string, z.ZodType> };
  leaderOnly?: boolean;
}

/** Removing a CRD deletes every object of its kind, so neither Helm, Argo CD nor Flux may do that. */
export function chartCrd(crd: { metadata?: object }): object {
  const annotations = {
    'helm.sh/resource-policy': 'keep',
    'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
    'kustomize.toolkit.fluxcd.io/prune': 'disabled',
  };
  return { ...crd, metadata: { ...crd.metadata, annotations } };
}

const strict = (properties: Schema): Schema => ({ type: 'object', additionalProperties: false, properties });
const textMap = { type: 'object', additionalProperties: { type: 'string' } };
const text = { type: 'string' };
const texts = { type: 'array', items: text };
const objects = { type: 'array', items: { type: 'object' } };

/**
 * By a value's name, where its default does not show what is allowed. The form of a text is checked in the templates
 * instead, because Helm would answer with the pattern, and quote a value that may hold a password.
 */
const knownValues: Record<string, Schema> = {
  scaling: { enum: ['leader', 'shard'] },
  logLevel: { enum: ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] },
  kind: { enum: ['none', 'hpa', 'keda'] },
  pullPolicy: { enum: ['IfNotPresent', 'Always', 'Never'] },
  resources: strict({ requests: { type: 'object' }, limits: { type: 'object' }, claims: objects }),
  minReplicas: { type: 'integer', minimum: 1 },
  maxUnavailable: { type: ['integer', 'string'] },
  cpuPerReplica: { type: ['number', 'string'] },
  env: {
    type: 'array',
    items: { ...strict({ name: {}, value: { type: 'string' }, valueFrom: {} }), required: ['name'] },
  },
  imagePullSecrets: objects,
  // These three are not required: `helm upgrade --reuse-values` from a version without them leaves them out.
  sentinel: strict({ master: text, addresses: texts, username: text, existingSecret: text }),
  flux: strict({ networkPolicy: { type: 'boolean' }, namespace: text }),
  primaryService: strict({ annotations: textMap, spec: { type: 'object' } }),
  annotations: textMap,
  podAnnotations: textMap,
  labels: textMap,
  podLabels: textMap,
  nodeSelector: textMap,
};

/** A map with entries takes only those; an empty one takes any. */
function schemaOf(value: unknown, overrides: Record<string, Schema> = {}): Schema {
  if (Array.isArray(value)) return { type: 'array' };
  if (typeof value === 'number') return { type: 'integer', minimum: 0 };
  if (typeof value !== 'object' || value === null) return { type: typeof value };
  const entries = Object.entries(value).map(([name, child]) => [name, knownValues[name] ?? schemaOf(child)] as const);
  if (entries.length === 0) return { type: 'object' };
  // Helm removes the defaults of a block that is left empty, and the templates would fail without saying which.
  const required = entries.flatMap(([name, schema]) => (schema.properties && !knownValues[name] ? name : []));
  return { ...strict({ ...Object.fromEntries(entries), ...overrides }), ...(required.length > 0 && { required }) };
}

/** The chart's Services and probes depend on these. */
const setByChart = ['POD_IP', 'PRIMARY_SERVICE', 'PRIMARY_ADDRESS', 'PRIMARY_PORTS', 'SERVER_PORT'];

async function appValues(name: string): Promise<Record<string, Schema>> {
  const source = join(root, 'apps', name, 'src', 'app.ts');
  if (!existsSync(source)) return {};
  const { app } = (await import(source)) as { app: App };
  if (app.settings.shape === undefined) throw new Error(`The settings of ${name} must be a zod object.`);
  const settings = Object.entries(app.settings.shape).filter(([setting]) => !setByChart.includes(setting));
  return {
    settings: strict(Object.fromEntries(settings.map(([setting, schema]) => [setting, settingSchema(schema)]))),
    ...(app.leaderOnly && { scaling: { enum: ['leader'] } }),
  };
}

/** Refuses any name that values.yaml, or a controller's own settings, do not have. */
export async function valuesSchema(): Promise<string> {
  const values = readFileSync(join(root, 'charts/trimtab/values.yaml'), 'utf8');
  const { global, monitoring, ...charts } = parse(values, { merge: true }) as Record<string, object>;
  // Helm adds `library`, and copies `global` into each chart.
  const properties: Schema = { global: schemaOf(global), monitoring: schemaOf(monitoring), library: {} };
  for (const [name, defaults] of Object.entries(charts)) {
    properties[name] = schemaOf(defaults, { global: {}, ...(await appValues(name)) });
  }
  // `helm upgrade --reuse-values` from a version without the console leaves all its blocks out.
  delete (properties.console as Schema).required;
  const $comment = "Generated from values.yaml and the apps' settings by `npm run generate`.";
  return `${JSON.stringify({ $schema: 'http://json-schema.org/draft-07/schema#', $comment, ...strict(properties) }, null, 2)}\n`;
}
