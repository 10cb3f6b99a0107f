import { messageOf } from '../client/errors.ts';
import { conversionFailure, failureAnnotation } from '../resources/conversion-failure.ts';
import type { ResourceDefinition } from '../resources/define-resource.ts';
import { keyOf, type KubeObject } from '../resources/objects.ts';
import { commonStatusShape } from '../status/conditions.ts';
import {
  annotationsOf,
  lossesIn,
  toAnnotations,
  versionHeldWhole,
  withoutVersions,
  type Annotations,
} from './annotations.ts';
import type { AnyVersions, Spoke } from './define-versions.ts';
import { hasFields, parseExactly } from './exact-json.ts';
import { findLosses, restore } from './losses.ts';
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
  annotations: Annotations;
  failure?: string;
}

/** Puts the whole part into an annotation. What was kept for the other version stays, for when the conversion works. */
function setAside(
  { from, to }: Hop,
  part: Part,
  original: unknown,
  given: Annotations,
  failure: string,
): ConvertedPart {
  const whole = toAnnotations(from.version, part, [{ path: [], value: original }]);
  return { value: undefined, annotations: { ...annotationsOf(given, [to.version], part), ...whole }, failure };
}

/** For a part that was set aside in the version `origin`. It comes back there, and is missing in every other. */
function passOn({ from, to }: Hop, part: Part, origin: string, given: Annotations): ConvertedPart {
  const others = [from.version, to.version].filter((version) => version !== origin);
  const losses = to.version === origin ? lossesIn(given, origin, part) : [];
  return { value: restore(undefined, losses, schemaOf(to, part)), annotations: annotationsOf(given, others, part) };
}

function convertPart(hop: Hop, part: Part, original: unknown, given: Annotations): ConvertedPart {
  const { from, to } = hop;
  const failed = (error: unknown, step: Hop): ConvertedPart => {
    const failure = `the ${part} cannot be converted from ${step.from.version} to ${step.to.version}: ${messageOf(error)}`;
    return setAside(hop, part, original, given, failure.slice(0, longestFailure));
  };
  let value: unknown;
  try {
    value = restore(call(hop, part, original), lossesIn(given, to.version, part), schemaOf(to, part));
  } catch (error) {
    return failed(error, hop);
  }
  if (original === undefined) return { value, annotations: {} };
  try {
    const losses = findLosses(original, call(reversed(hop), part, value), schemaOf(from, part));
    return { value, annotations: toAnnotations(from.version, part, losses) };
  } catch (error) {
    // A value that could not find its way back would lose the original as soon as it was stored.
    return failed(error, reversed(hop));
  }
}

function convertStatus(hop: Hop, object: Convertible, given: Annotations): ConvertedPart | undefined {
  if (!hasFields(object.status)) return undefined;
  const own = ownStatus(object.status);
  // What a controller writes about an object that it could not read must not replace the status that was set aside.
  const isReplaced = own !== undefined && conversionFailure(hop.from, object) === undefined;
  const origin = isReplaced ? undefined : versionHeldWhole(withoutVersions(given, [hop.from.version]), 'status');
  return origin === undefined ? convertPart(hop, 'status', own, given) : passOn(hop, 'status', origin, given);
}

function convertSpec(hop: Hop, object: Convertible, given: Annotations, statusFailure?: string): ConvertedPart {
  const origin = conversionFailure(hop.from, object)?.version;
  if (origin !== undefined) return passOn(hop, 'spec', origin, given);
  // A controller would take the missing status for that of a new object, and do again what it records as done.
  if (statusFailure !== undefined && hop.direction === 'toHub')
    return setAside(hop, 'spec', object.spec, given, statusFailure);
  return convertPart(hop, 'spec', object.spec, given);
}

function take(hop: Hop, object: Convertible, onFailure: OnFailure): Convertible {
  const { from, to } = hop;
  const { annotations: given = {}, ...metadata } = object.metadata;
  const status = convertStatus(hop, object, given);
  const spec = convertSpec(hop, object, given, status?.failure);
  for (const failure of new Set([spec.failure, status?.failure])) if (failure !== undefined) onFailure(failure);

  const annotations = {
    ...withoutVersions(given, [from.version, to.version]),
    ...spec.annotations,
    ...status?.annotations,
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
