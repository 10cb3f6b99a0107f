import { narrowings, omissions, type Schema } from './schemas.ts';

/**
 * Interfaces, as plain data. A map may gain entries, a list may gain items, and any other value must stay as it is.
 * Under the key `takes` is the schema of what users write, and under `gives` that of what they read.
 */
export interface Description {
  [name: string]: Description | Schema | string[] | string | undefined;
}

/** Each thing that `current` has removed or narrowed, as `path: what happened`. */
export function* breaks(released: Description, current: Description, path = ''): Generator<string> {
  for (const [name, before] of Object.entries(released)) {
    if (before === undefined) continue;
    const [after, place] = [current[name], path ? `${path}.${name}` : name];
    if (Array.isArray(before)) {
      const lost = before.filter((item) => !(after as string[] | undefined)?.includes(item));
      yield* lost.map((item) => `${place}: ${item} is removed`);
    } else if (after === undefined) yield `${place}: is removed`;
    else if (name === 'takes') yield* narrowings(before as Schema, after as Schema, path);
    else if (name === 'gives') yield* omissions(before as Schema, after as Schema, path);
    else if (typeof before === 'object') yield* breaks(before as Description, after as Description, place);
    else if (before !== after) yield `${place}: was ${JSON.stringify(before)}, and is ${JSON.stringify(after)}`;
  }
}

export interface Accepted {
  reason: string;
  /** As the check prints them. `…` stands for any text. */
  findings: string[];
}

/** What the check must complain of: breaks that are not accepted, and accepted ones that are not there. */
export function unsettled(found: readonly string[], accepted: readonly Accepted[]): string[] {
  const entries = accepted.flatMap(({ findings }) => findings);
  const matches = (entry: string, finding: string): boolean =>
    new RegExp(`^${entry.split('…').map(RegExp.escape).join('.*')}$`).test(finding);
  const unused = entries.filter((entry) => !found.some((finding) => matches(entry, finding)));
  return [
    ...new Set(found.filter((finding) => !entries.some((entry) => matches(entry, finding)))),
    ...unused.map((entry) => `This is accepted, but no longer found: ${entry}`),
  ];
}
