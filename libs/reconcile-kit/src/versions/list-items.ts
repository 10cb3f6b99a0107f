// Tells the items of a list apart, so that what an item lost goes back to that item after the list was edited.
import { hash } from 'node:crypto';
import { sameJson } from '../resources/json.ts';
import { fieldOf, hasFields } from './exact-json.ts';
import { pruned } from './structural-schema.ts';

/** A short name for a value, whatever the order of its keys. */
export function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(pruned(value))).slice(0, 16);
}

/** The items by an id that comes from their keys, or else from their whole value. Equal items are numbered. */
export function itemsById(list: unknown[], keys: string[] | undefined): Map<string, unknown> {
  const seen = new Map<string, number>();
  return new Map(
    list.map((item) => {
      const id = digest(keys && hasFields(item) ? keys.map((key) => item[key]) : item);
      const count = seen.get(id) ?? 0;
      seen.set(id, count + 1);
      return [count === 0 ? id : `${id}.${count}`, item];
    }),
  );
}

/** Whether `whole` is `part`, perhaps with more fields in its objects. */
export function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(whole) && Array.isArray(part)) {
    return whole.length === part.length && part.every((item, index) => contains(whole[index], item));
  }
  if (!hasFields(whole) || !hasFields(part)) return sameJson(whole, part);
  return Object.entries(part).every(([name, field]) => contains(fieldOf(whole, name), field));
}

/**
 * Gives each item of a list without keys the id of what a round trip made of it: an item that it contains, or else
 * the next that is left over. An item of which nothing came back gets an id of its own.
 */
export function pairedById(original: unknown[], converted: Map<string, unknown>): Map<string, unknown> {
  const unpaired = new Map(converted);
  const take = (isPair: (item: unknown) => boolean): string | undefined => {
    const id = unpaired.entries().find(([, item]) => isPair(item))?.[0];
    if (id !== undefined) unpaired.delete(id);
    return id;
  };
  const ids = original.map((item) => take((other) => contains(item, other)));
  return new Map(original.map((item, index) => [ids[index] ?? take(() => true) ?? `lost.${index}`, item]));
}
