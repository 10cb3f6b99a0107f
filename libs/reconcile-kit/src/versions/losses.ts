// A three-way merge. `findLosses` compares a value with what a round trip through another version makes of it, and
// `restore` puts the differences back wherever nobody has edited the value in that version meanwhile.
import { z } from 'zod';
import { sameJson } from '../resources/json.ts';
import { fieldOf, hasFields } from './exact-json.ts';
import { itemsById, pairedById } from './list-items.ts';
import { fieldSchema, listKeys, type Schema } from './structural-schema.ts';

export const lossSchema = z.object({
  /** Names of fields, and ids of items. An item that the round trip dropped also has the index that it had. */
  path: z.array(z.union([z.string(), z.object({ item: z.string(), index: z.int().optional() })])),
  /** What was there. */
  value: z.unknown().optional(),
  /** What the round trip left there. Anything else there is an edit, which wins. */
  converted: z.unknown().optional(),
  /** How many steps down the path the round trip left nothing. A parent that is missing above that was deleted. */
  missingFrom: z.int().optional(),
  /** The loss is the order of a list, and `value` and `converted` are lists of ids. */
  isOrder: z.boolean().optional(),
});

export type Loss = z.infer<typeof lossSchema>;

interface Place extends Pick<Loss, 'path' | 'missingFrom'> {
  schema: Schema | undefined;
}

function lossesOfFields(original: Record<string, unknown>, converted: Record<string, unknown>, place: Place): Loss[] {
  return [...new Set([...Object.keys(original), ...Object.keys(converted)])].flatMap((name) =>
    lossesAt(fieldOf(original, name), fieldOf(converted, name), {
      ...place,
      path: [...place.path, name],
      schema: fieldSchema(place.schema, name),
    }),
  );
}

function lossesOfItems(originalList: unknown[], convertedList: unknown[], place: Place): Loss[] {
  const keys = listKeys(place.schema);
  const converted = itemsById(convertedList, keys);
  const original = keys ? itemsById(originalList, keys) : pairedById(originalList, converted);
  const order = [...original.keys()];
  const losses = [...new Set([...order, ...converted.keys()])].flatMap((item, index): Loss[] => {
    const path = [...place.path, converted.has(item) ? { item } : { item, index }];
    if (!keys && !converted.has(item)) return [{ path, value: original.get(item), missingFrom: path.length }];
    return lossesAt(original.get(item), converted.get(item), { ...place, path, schema: place.schema?.items });
  });
  const restoredOrder = [
    ...converted.keys().filter((id) => original.has(id)),
    ...order.filter((id) => !converted.has(id)),
  ];
  if (sameJson(restoredOrder, order)) return losses;
  return [...losses, { path: place.path, value: order, converted: [...converted.keys()], isOrder: true }];
}

/**
 * Each field that a server-side apply can own is a loss of its own, and so gets an annotation of its own. The API
 * server only looks at which fields a converted object has, so a field that shared one could never be removed.
 */
function lossesAt(original: unknown, converted: unknown, given: Place): Loss[] {
  if (sameJson(original, converted)) return [];
  const isMissing = converted === undefined;
  const place = isMissing ? { ...given, missingFrom: given.missingFrom ?? given.path.length } : given;
  if (hasFields(original)) {
    if (hasFields(converted)) return lossesOfFields(original, converted, place);
    if (isMissing && Object.keys(original).length > 0) return lossesOfFields(original, {}, place);
  }
  if (Array.isArray(original)) {
    if (Array.isArray(converted)) return lossesOfItems(original, converted, place);
    if (isMissing && original.length > 0 && listKeys(place.schema)) return lossesOfItems(original, [], place);
  }
  return [{ path: place.path, value: original, converted, missingFrom: place.missingFrom }];
}

export function findLosses(original: unknown, converted: unknown, schema: Schema | undefined): Loss[] {
  return lossesAt(original, converted, { path: [], schema });
}

function groupByStep(losses: Loss[], depth: number): Map<string, Loss[]> {
  return Map.groupBy(losses, ({ path: { [depth]: step = '' } }) => (typeof step === 'string' ? step : step.item));
}

function restoreFields(
  record: Record<string, unknown>,
  losses: Loss[],
  schema: Schema | undefined,
  depth: number,
): unknown {
  const fields = new Map(Object.entries(record));
  for (const [name, ofField] of groupByStep(losses, depth)) {
    fields.set(name, restore(fields.get(name), ofField, fieldSchema(schema, name), depth + 1));
  }
  return Object.fromEntries(fields.entries().filter(([, field]) => field !== undefined));
}

/** Items that the other version could not hold go last, unless the list is unedited and its order is on record. */
function restoreItems(list: unknown[], losses: Loss[], schema: Schema | undefined, depth: number): unknown[] {
  const items = itemsById(list, listKeys(schema));
  const order = losses.find(({ path, converted }) => path.length === depth && sameJson(converted, [...items.keys()]));
  const indexOf = ({ path: { [depth]: step } }: Loss): number => (typeof step === 'object' ? (step.index ?? 0) : 0);
  const ofItems = losses.filter(({ path }) => path.length > depth).sort((a, b) => indexOf(a) - indexOf(b));
  for (const [id, ofItem] of groupByStep(ofItems, depth)) {
    items.set(id, restore(items.get(id), ofItem, schema?.items, depth + 1));
  }
  const ids = new Set([...z.array(z.string()).catch([]).parse(order?.value), ...items.keys()]);
  return [...ids].map((id) => items.get(id)).filter((item) => item !== undefined);
}

export function restore(value: unknown, losses: Loss[], schema: Schema | undefined, depth = 0): unknown {
  const whole = losses.find(({ path, isOrder }) => path.length === depth && !isOrder);
  if (whole) return sameJson(value, whole.converted) ? whole.value : value;
  const within = losses.filter(({ missingFrom = Infinity }) => value !== undefined || missingFrom <= depth);
  const [first] = within;
  if (first === undefined) return value;
  const container = value === undefined ? (typeof first.path[depth] === 'string' ? {} : []) : value;
  if (typeof first.path[depth] === 'string') {
    return hasFields(container) ? restoreFields(container, within, schema, depth) : value;
  }
  return Array.isArray(container) ? restoreItems(container, within, schema, depth) : value;
}
