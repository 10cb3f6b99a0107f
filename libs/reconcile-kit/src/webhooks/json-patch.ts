import { createPatch, type Operation, type Pointer } from 'rfc6902';
import { sameJson } from '../resources/json.ts';

/** Item by item. The library looks for the shortest edit, which for 400 changed items takes seconds and 500 MB. */
function listPatch(before: unknown, after: unknown, pointer: Pointer): Operation[] | undefined {
  if (sameJson(before, after)) return [];
  if (!Array.isArray(before) || !Array.isArray(after)) return undefined;
  const at = (index: number): string => pointer.add(String(index)).toString();
  const written = after.flatMap((value: unknown, index): Operation[] =>
    index < before.length
      ? jsonPatch(before[index], value).map((operation) => ({ ...operation, path: at(index) + operation.path }))
      : [{ op: 'add', path: at(index), value }],
  );
  return [...written, ...before.slice(after.length).map((): Operation => ({ op: 'remove', path: at(after.length) }))];
}

/** The JSON Patch that turns one JSON value into another. */
export function jsonPatch(before: unknown, after: unknown): Operation[] {
  return createPatch(before, after, listPatch);
}
