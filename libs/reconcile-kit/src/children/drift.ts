import { hash } from 'node:crypto';
import { isRecord } from '../resources/json.ts';
import { parseQuantity } from '../resources/quantity.ts';

const quantityFields = new Set(['limits', 'requests', 'hard', 'sizeLimit', 'capacity']);
/** Their keys are the user's words, and the server keeps each value as it is, even an empty one. */
const verbatimMaps = new Set(['data', 'binaryData', 'labels', 'annotations', 'matchLabels']);
/** Here an empty selector means "all" and an absent one does not, so the server keeps it. */
const keptWhenEmpty = new Set(['podSelector', 'namespaceSelector', 'labelSelector']);

/** The API server rewrites `0.5` as `500m`, and `1024Mi` as `1Gi`. */
function sameQuantity(live: unknown, wanted: unknown): boolean {
  const amount = parseQuantity(live);
  return amount !== undefined && amount === parseQuantity(wanted);
}

/** The API server leaves empty text, lists and maps out of built-in objects. */
function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (!isRecord(value)) return (value ?? '') === '';
  return Object.entries(value).every(([name, field]) => fulfilsField(name, undefined, field, false));
}

function fulfilsField(name: string, live: unknown, wanted: unknown, holdsQuantities: boolean): boolean {
  if (isRecord(wanted) && verbatimMaps.has(name)) {
    const entries = isRecord(live) ? live : {};
    return Object.entries(wanted).every(([key, value]) =>
      typeof value === 'string' ? entries[key] === value : fulfils(entries[key], value),
    );
  }
  // A selector is replaced whole, and one label more changes what it selects.
  if (isRecord(wanted) && /selector$/i.test(name) && (live !== undefined || keptWhenEmpty.has(name))) {
    return live !== undefined && fulfils(live, wanted) && fulfils(wanted, live);
  }
  return fulfils(live, wanted, holdsQuantities || quantityFields.has(name));
}

/**
 * Whether `live` has everything that `wanted` says. Fields that only `live` has are defaults, or another manager's.
 * When in doubt it answers false, which costs one apply that changes nothing.
 */
export function fulfils(live: unknown, wanted: unknown, holdsQuantities = false): boolean {
  if (wanted === undefined || live === wanted) return true;
  if (live === undefined || live === null) return isEmpty(wanted);
  if (Array.isArray(wanted)) {
    const sameLength = Array.isArray(live) && live.length === wanted.length;
    return sameLength && wanted.every((item, index) => fulfils(live[index], item));
  }
  if (!isRecord(wanted)) return holdsQuantities && sameQuantity(live, wanted);
  if (!isRecord(live)) return false;
  return Object.entries(wanted).every(([name, value]) => fulfilsField(name, live[name], value, holdsQuantities));
}

function fieldsOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(fieldsOf).join()}]`;
  if (!isRecord(value)) return '';
  const names = Object.keys(value).filter((name) => value[name] !== undefined);
  const fields = names.sort().map((name) => JSON.stringify(name) + fieldsOf(value[name]));
  return `{${fields.join()}}`;
}

/**
 * A digest of which fields a manifest sets. Kept on the child, it shows that a field was dropped from the manifest,
 * which `fulfils` cannot see. It covers no values, so it tells nothing about a Secret's.
 */
export function fieldsDigest(manifest: object): string {
  return hash('sha256', fieldsOf(manifest), 'base64url').slice(0, 16);
}
