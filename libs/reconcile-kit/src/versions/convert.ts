import { messageOf } from '../client/errors.ts';
import { conversionFailure, failureAnnotation } from '../resources/conversion-failure.ts';
import type { ResourceDefinition } from '../resources/define-resource.ts';
import { keyOf, type KubeObject } from '../resources/objects.ts';
import { commonStatusShape } from '../status/conditions.ts';
import { lossesIn, toAnnotations, withoutVersions, type Annotations } from './annotations.ts';
import type { AnyVersions, Spoke } from './define-versions.ts';
import { hasFields, parseExactly } from './exact-json.ts';
import { findLosses, restore, type Loss } from './losses.ts';
import { pruned, schemaOf, type Part } from './structural-schema.ts';

/** An object of any version. */
export type Convertible = KubeObject & { spec?: unknown; status?: unknown };

type Direction = 'toHub' | 'fromHub';

/** One step between the hub and a spoke. */
interface Hop {
  spoke: Spoke;
  direction: Direction;
  from: ResourceDefinition;
  to: ResourceDefinition;
}

/** Told of what a conversion function threw. The conversion goes on, and keeps the value whole in an annotation. */
export type OnFailure = (message: string) => void;

/** Kubernetes' limit on the keys and values of an object's annotations together. */
const mostAnnotationBytes = 256 * 1024;
const longestFailure = 1000;

function isCommon([name]: [string, unknown]): boolean {
  return Object.hasOwn(commonStatusShape, name);
}

/** The fields of a status that the resource itself declares. A function is not called for a status that has none. */
function ownStatus(status: unknown): Record<string, unknown> | undefined {
  const fields = hasFields(status) ? Object.entries(status).filter((field) => !isCommon(field)) : [];
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

function reversed({ spoke, direction, from, to }: Hop): Hop {
  return { spoke, direction: direction === 'toHub' ? 'fromHub' : 'toHub', from: to, to: from };
}

/** Calls the user's function on a copy, and gives what the API server would keep of its result. */
function call({ spoke, direction, to }: Hop, part: Part, value: unknown): unknown {
  if (value === undefined) return undefined;
  const conversion = spoke[part];
  const result: unknown = conversion ? conversion[direction](pruned(value)) : value;
  if (!hasFields(result) || ('then' in result && typeof result.then === 'function')) {
    throw new Error(`${direction} must return an object, and cannot be async`);
  }
  const kept = pruned(parseExactly(JSON.stringify(result)), schemaOf(to, part));
  return part === 'status' ? ownStatus(kept) : kept;
}

interface ConvertedPart {
  value: unknown;
  losses: Loss[];
  failure?: string;
}

function convertPart(hop: Hop, part: Part, original: unknown, annotations: Annotations): ConvertedPart {
  const { from, to } = hop;
  const failed = (error: unknown, { from, to }: Hop): string =>
    `the ${part} cannot be converted from ${from.version} to ${to.version}: ${messageOf(error)}`.slice(
      0,
      longestFailure,
    );
  let value: unknown;
  try {
    value = restore(call(hop, part, original), lossesIn(annotations, to.version, part), schemaOf(to, part));
  } catch (error) {
    return { value: undefined, losses: [{ path: [], value: original }], failure: failed(error, hop) };
  }
  // With nothing to lose there is no need to try the way back, which for a value that failed before would fail again.
  if (original === undefined) return { value, losses: [] };
  try {
    return { value, losses: findLosses(original, call(reversed(hop), part, value), schemaOf(from, part)) };
  } catch (error) {
    // A value that could not find its way back would lose the original as soon as it was stored.
    return { value: undefined, losses: [{ path: [], value: original }], failure: failed(error, reversed(hop)) };
  }
}

function take(hop: Hop, object: Convertible, onFailure: OnFailure): Convertible {
  const { from, to } = hop;
  const { annotations: given = {}, ...metadata } = object.metadata;
  const spec = convertPart(hop, 'spec', conversionFailure(from, object) ? undefined : object.spec, given);
  const status = hasFields(object.status) ? convertPart(hop, 'status', ownStatus(object.status), given) : undefined;
  for (const failure of [spec.failure, status?.failure]) if (failure !== undefined) onFailure(failure);

  const annotations = {
    ...withoutVersions(given, [from.version, to.version]),
    ...toAnnotations(from.version, 'spec', spec.losses),
    ...toAnnotations(from.version, 'status', status?.losses ?? []),
    ...(spec.failure !== undefined && { [failureAnnotation(from.version)]: spec.failure }),
  };
  const common = Object.fromEntries(Object.entries(object.status ?? {}).filter(isCommon));
  return {
    ...object,
    apiVersion: to.apiVersion,
    metadata: Object.keys(annotations).length > 0 ? { ...metadata, annotations } : metadata,
    spec: spec.value,
    status: status && { ...ownStatus(status.value), ...common },
  };
}

function hopsOf({ hub, spokes }: AnyVersions, apiVersion: string, direction: Direction): Hop[] {
  if (apiVersion === hub.apiVersion) return [];
  const spoke = spokes.find(({ resource }) => resource.apiVersion === apiVersion);
  if (spoke === undefined) throw new Error(`this release of the operator has no ${hub.kind} in ${apiVersion}`);
  const toHub: Hop = { spoke, direction: 'toHub', from: spoke.resource, to: hub };
  return [direction === 'toHub' ? toHub : reversed(toHub)];
}

/**
 * The object in another version, with annotations that keep whatever the way back would lose. The API server fails a
 * whole list if one object fails, so this throws only on an unknown version, or if the annotations cannot fit.
 */
export function convert(
  versions: AnyVersions,
  object: Convertible,
  apiVersion: string,
  onFailure: OnFailure,
): Convertible {
  if (object.apiVersion === apiVersion) return object;
  const hops = [...hopsOf(versions, object.apiVersion, 'toHub'), ...hopsOf(versions, apiVersion, 'fromHub')];
  const converted = hops.reduce((current, hop) => take(hop, current, onFailure), object);
  const bytes = Buffer.byteLength(
    Object.entries(converted.metadata.annotations ?? {})
      .flat()
      .join(''),
  );
  if (bytes <= mostAnnotationBytes) return converted;
  throw new Error(
    `what ${apiVersion} cannot hold of ${keyOf(object.metadata)} needs ${bytes} bytes of annotations, ` +
      `and Kubernetes allows ${mostAnnotationBytes}`,
  );
}

/** As `convert`, but it also throws if a conversion function does. */
export function convertOrThrow(versions: AnyVersions, object: Convertible, apiVersion: string): Convertible {
  return convert(versions, object, apiVersion, (message) => {
    throw new Error(message);
  });
}
