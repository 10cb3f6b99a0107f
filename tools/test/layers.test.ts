import { globSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { workspaceRoot } from '@trimtab/testbed';

/** The folders that each folder's source imports. */
function importsByFolder(source: string) {
  const imports = new Map<string, Set<string>>();
  for (const file of globSync('*/*.ts', { cwd: source }).filter((name) => !name.endsWith('.test.ts'))) {
    const folder = file.split('/')[0]!;
    const others = readFileSync(`${source}/${file}`, 'utf8').matchAll(/from '\.\.\/([\w-]+)\//g);
    imports.set(folder, new Set([...(imports.get(folder) ?? []), ...others.map((match) => match[1]!)]));
  }
  return imports;
}

test.each([
  ['supabase-operator', 'lifecycle', 'database'],
  ['dns-zone-controller', 'zones', 'leader'],
  ['secret-sync-controller', 'sync', 'stores'],
])('in %s, imports between folders run one way', (app, upper, lower) => {
  const imports = importsByFolder(`${workspaceRoot}/apps/${app}/src`);
  const circlesFrom = (path: string[]): string[] =>
    [...(imports.get(path.at(-1)!) ?? [])].flatMap((next) => {
      if (next === path[0]) return [[...path, next].join(' > ')];
      return path.includes(next) ? [] : circlesFrom([...path, next]);
    });
  expect(imports.get(upper)).toContain(lower);
  expect([...imports.keys()].flatMap((folder) => circlesFrom([folder])).slice(0, 5)).toEqual([]);
});
