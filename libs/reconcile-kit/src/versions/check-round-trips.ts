import * as fc from 'fast-check';
import { z } from 'zod';
import type { ResourceDefinition } from '../resources/define-resource.ts';
import { sameJson } from '../resources/json.ts';
import { lossesIn } from './annotations.ts';
import { arbitraryOf } from './arbitrary.ts';
import { convertOrThrow, type Convertible } from './convert.ts';
import { resourcesOf, type AnyVersions } from './define-versions.ts';
import { hasFields } from './exact-json.ts';
import { contains } from './list-items.ts';
import { fieldSchema, listKeys, pruned, schemaOf, withDefaults, type Part, type Schema } from './structural-schema.ts';

export interface RoundTripOptions {
  /**
   * For each version, the fields that the functions are not meant to bring back exactly, such as `spec.encryption` or
   * `spec.targets[].region`. They survive in annotations. Any other field that needs one was forgotten, and fails.
   */
  annotated?: Record<string, string[]>;
  /** For a version, fast-check's arbitrary of valid specs. Needed if CEL or `.refine()` allows few of the random ones. */
  specs?: Record<string, fc.Arbitrary<unknown>>;
  /** Default 1. */
  seed?: number;
  /** How many objects of each version are tried. Default 200. */
  runs?: number;
}

const parts: Part[] = ['spec', 'status'];

/** The object as the API server hands it to a webhook or a client. */
function asServed(
  resource: ResourceDefinition,
  { spec, status }: Record<Part, unknown>,
  hasDefaults: boolean,
): Convertible {
  const served = (part: Part, value: unknown): unknown => {
    const schema = schemaOf(resource, part);
    return pruned(hasDefaults && value !== undefined ? withDefaults(value, schema) : value, schema);
  };
  return {
    apiVersion: resource.apiVersion,
    kind: resource.kind,
    metadata: { name: 'example', uid: '1', resourceVersion: '1', creationTimestamp: '2000-01-01T00:00:00Z' },
    spec: served('spec', spec),
    status: served('status', status),
  };
}

/** As a server-side apply does, it removes fields and the items of lists that have keys, but never a key. */
function withoutSomeFields(
  value: unknown,
  schema: Schema | undefined,
  keeps: () => boolean,
  keys: string[] = [],
): unknown {
  if (Array.isArray(value) && listKeys(schema)) {
    return value.filter(keeps).map((item) => withoutSomeFields(item, schema?.items, keeps, listKeys(schema)));
  }
  if (!hasFields(value)) return value;
  const fields = Object.entries(value).filter(([name]) => keys.includes(name) || keeps());
  return Object.fromEntries(
    fields.map(([name, field]) => [name, withoutSomeFields(field, fieldSchema(schema, name), keeps)]),
  );
}

function invalidity(resource: ResourceDefinition, { spec, status }: Convertible): string | undefined {
  const { error } = z.object({ spec: resource.spec, status: resource.status.optional() }).safeParse({ spec, status });
  return error && z.prettifyError(error);
}

function annotatedFields({ metadata }: Convertible, version: string): string[] {
  return parts.flatMap((part) =>
    lossesIn(metadata.annotations ?? {}, version, part).map(
      ({ path }) => part + path.map((step) => (typeof step === 'string' ? `.${step}` : '[]')).join(''),
    ),
  );
}

function isWithin(field: string, parent: string): boolean {
  return field === parent || field.startsWith(`${parent}.`) || field.startsWith(`${parent}[]`);
}

function checkRoundTrip(
  versions: AnyVersions,
  original: Convertible,
  from: ResourceDefinition,
  via: ResourceDefinition,
  annotated: string[],
): void {
  const fail = (what: string, object: Convertible): never => {
    const { spec, status } = object;
    throw new Error(`${from.version} to ${via.version}: ${what}\nIt became ${JSON.stringify({ spec, status })}`);
  };
  const converted = convertOrThrow(versions, original, via.apiVersion);
  const problem = invalidity(via, converted);
  if (problem !== undefined) fail(`the result is not valid:\n${problem}`, converted);
  const forgotten = annotatedFields(converted, from.version).find(
    (field) => !annotated.some((parent) => isWithin(field, parent)),
  );
  if (forgotten !== undefined)
    fail(`${forgotten} does not come back. Convert it, or list it in \`annotated\``, converted);

  const back = convertOrThrow(versions, converted, from.apiVersion);
  if (!parts.every((part) => sameJson(back[part], original[part]))) fail('the round trip changed the object', back);
  // Once the object is stored, the other version's defaults are filled in. They may add fields, and must change none.
  const stored = {
    ...asServed(via, { spec: converted.spec, status: converted.status }, true),
    metadata: converted.metadata,
  };
  const read = convertOrThrow(versions, stored, from.apiVersion);
  if (!parts.every((part) => contains(read[part], original[part]))) {
    fail(`the defaults of ${via.version} changed the object`, read);
  }
}

/**
 * Converts random objects of each version to each other version and back. It rejects, with the smallest such object, if
 * a function throws, gives an invalid object or forgets a field, or if anything is lost.
 */
export async function checkRoundTrips(versions: AnyVersions, options: RoundTripOptions = {}): Promise<void> {
  const { annotated = {}, specs = {}, seed = 1, runs = 200 } = options;
  const resources = resourcesOf(versions);
  const unknown = Object.keys({ ...annotated, ...specs }).find(
    (name) => !resources.some(({ version }) => version === name),
  );
  if (unknown !== undefined) throw new Error(`${versions.hub.kind} has no version ${unknown}`);

  const parameters = { seed, numRuns: runs, plugins: [fc.defaultReporter({ includeErrorInReport: true })] };
  for (const from of resources) {
    const others = resources.filter((other) => other !== from);
    const status = fc.option(arbitraryOf(from.status), { nil: undefined });
    const valid = fc.record({ spec: specs[from.version] ?? arbitraryOf(from.spec), status });
    const isLossless = fc.property(valid, (body) => {
      const original = asServed(from, body, true);
      fc.pre(invalidity(from, original) === undefined);
      for (const via of others) checkRoundTrip(versions, original, from, via, annotated[from.version] ?? []);
    });
    await fc.assert(isLossless, parameters);

    const partial = fc.tuple(valid, fc.array(fc.boolean(), { minLength: 64, maxLength: 64 })).map(([body, coins]) => {
      const whole = asServed(from, body, true);
      const toss = [...coins];
      const spec = withoutSomeFields(whole.spec, schemaOf(from, 'spec'), () => toss.pop() ?? true);
      return invalidity(from, whole) === undefined ? { spec } : undefined;
    });
    const toleratesMissingFields = fc.property(partial, (body) => {
      fc.pre(body !== undefined);
      const object = asServed(from, { spec: body.spec, status: undefined }, false);
      for (const via of others) convertOrThrow(versions, object, via.apiVersion);
    });
    await fc.assert(toleratesMissingFields, parameters);
  }
}
