import { isDeepStrictEqual } from 'node:util';
import { isWholeView, type Plan, type Wanted } from '../plan/wanted.ts';

const idOf = ({ store, name }: Wanted): string => `${store}  ${name}`;
const fieldsOf = ({ keys, value }: Wanted): Map<string, unknown> =>
  new Map(keys ? Object.entries(JSON.parse(value) as object) : []);

/** For a secret with several keys, which of them differ. */
function keyChanges(before: Wanted, after: Wanted): string {
  const [old, now] = [fieldsOf(before), fieldsOf(after)];
  const changes = [...new Set([...old.keys(), ...now.keys()])]
    .filter((key) => old.get(key) !== now.get(key))
    .map((key) => `${old.has(key) ? (now.has(key) ? '~' : '-') : '+'}${key}`);
  return changes.length > 0 ? `  (${changes.join(', ')})` : '';
}

/** What going from one plan to the other does to a store, by name. */
export function describeChanges(before: Plan, after: Plan): string[] {
  const old = new Map(before.wanted.filter(({ disabled }) => !disabled).map((wanted) => [idOf(wanted), wanted]));
  const lines = after.wanted.flatMap((wanted) => {
    const was = old.get(idOf(wanted));
    old.delete(idOf(wanted));
    if (wanted.disabled) return was ? `disable  ${idOf(wanted)}` : [];
    if (!was) return `add      ${idOf(wanted)}`;
    const isSame = was.value === wanted.value && isDeepStrictEqual(was.structure, wanted.structure);
    return isSame ? [] : `change   ${idOf(wanted)}${keyChanges(was, wanted)}`;
  });
  const refused = new Set(after.failures.map(({ name }) => name));
  const gone = [...old.values()].filter(({ name }) => !refused.has(name));
  const pruned = gone.map((wanted) =>
    isWholeView(after) ? `prune    ${idOf(wanted)}` : `keep     ${idOf(wanted)}  (the source is incomplete)`,
  );
  return [...lines, ...pruned].sort();
}
