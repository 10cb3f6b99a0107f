import { isRecord } from '../resources/json.ts';

/** Node has these, and TypeScript does not declare them yet. */
interface JsonWithSource {
  parse: (text: string, reviver: (key: string, value: unknown, context: { source: string }) => unknown) => unknown;
  rawJSON: (text: string) => unknown;
  isRawJSON: (value: unknown) => boolean;
}

const json = JSON as unknown as JsonWithSource;

/**
 * Kubernetes' integers have 64 bits, and a number holds 53. One that would be rounded is read as an opaque value, which
 * `JSON.stringify` writes back digit for digit.
 */
export function parseExactly(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return json.parse(text, (_, value, { source }) =>
    typeof value === 'number' && /^-?\d+$/.test(source) && String(value) !== source ? json.rawJSON(source) : value,
  );
}

/** An object with fields, as opposed to a list, a scalar or one of those opaque integers. */
export function hasFields(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !json.isRawJSON(value);
}

/** Keys come from users, so one such as `constructor` must not find what every object inherits. */
export function fieldOf<T>(record: Record<string, T> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}
