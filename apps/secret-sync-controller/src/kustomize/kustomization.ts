// Kustomize fetches any path that looks like a URL, and reads its fields in any case. So it never sees the author's
// kustomization, only one that is written anew from the fields below, with every path checked and made plainly local.
import { z } from 'zod';
import { FileError } from '../formats/findings.ts';

/** `resource`: a manifest or a folder. `env` and `value`: inputs of a Secret. `other`: not published, and not decrypted. */
export type Role = 'resource' | 'env' | 'value' | 'other';

/** Notes that a path is used, and returns it as kustomize should see it. An `inline` patch is given a file. */
export type Localize = (path: string, role: Role | 'inline') => string;

const plugIns = [
  'generators',
  'transformers',
  'validators',
  'helmCharts',
  'helmGlobals',
  'helmChartInflationGenerator',
];

function pathless(names: string): Record<string, z.ZodType> {
  return Object.fromEntries(names.split(' ').map((name) => [name, z.unknown().optional()]));
}

function schemaOf(localize: Localize): z.ZodType {
  const path = (role: Role): z.ZodType<string> => z.string().transform((text) => localize(text, role));
  const list = (item: z.ZodType): z.ZodType => z.array(item).nullish();
  const withPath = (role: Role, others: string): z.ZodType =>
    z.strictObject({ path: path(role).optional(), ...pathless(others) });
  const generator = (env: Role, value: Role): z.ZodType =>
    z.strictObject({
      env: path(env).optional(),
      envs: list(path(env)),
      files: list(
        z.string().transform((text) => {
          const equals = text.indexOf('=');
          const key = equals === -1 ? text.slice(text.lastIndexOf('/') + 1) : text.slice(0, equals);
          return `${key}=${localize(text.slice(equals + 1), value)}`;
        }),
      ),
      ...pathless('name namespace behavior literals options type'),
    });
  return z.strictObject({
    resources: list(path('resource')),
    bases: list(path('resource')),
    components: list(path('resource')),
    crds: list(path('other')),
    configurations: list(path('other')),
    openapi: withPath('other', 'version').optional(),
    patches: list(withPath('resource', 'patch target options')),
    patchesJson6902: list(withPath('resource', 'patch target options')),
    patchesStrategicMerge: list(
      z.string().transform((text) => localize(text, /\n|^\{/.test(text) ? 'inline' : 'resource')),
    ),
    replacements: list(withPath('other', 'source sourceValue targets')),
    secretGenerator: list(generator('env', 'value')),
    configMapGenerator: list(generator('other', 'other')),
    ...pathless('apiVersion kind metadata namespace namePrefix nameSuffix commonLabels labels commonAnnotations'),
    ...pathless('images imageTags replicas vars generatorOptions sortOptions buildMetadata'),
  });
}

export function localizeKustomization(content: unknown, localize: Localize): unknown {
  const { success, data, error } = schemaOf(localize).safeParse(content ?? {});
  if (success) return data;
  const [issue] = error.issues;
  const [key] = issue?.code === 'unrecognized_keys' ? issue.keys : [];
  if (key !== undefined && plugIns.includes(key))
    throw new FileError(`has ${key}, and plug-ins and charts are not run`);
  const field = [...(issue?.path ?? []), key].filter((part) => part !== undefined).join('.');
  throw new FileError(
    key === undefined ? `has the wrong type of value at "${field}"` : `has the unknown field ${field}`,
  );
}
