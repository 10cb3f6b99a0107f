import { globSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';

/** The folders that each folder's source imports. */
function importsByFolder() {
  const imports = new Map<string, Set<string>>();
  for (const file of globSync('*/*.ts', { cwd: import.meta.dirname }).filter((name) => !name.endsWith('.test.ts'))) {
    const folder = file.split('/')[0]!;
    const others = readFileSync(`${import.meta.dirname}/${file}`, 'utf8').matchAll(/from '\.\.\/([\w-]+)\//g);
    imports.set(folder, new Set([...(imports.get(folder) ?? []), ...others.map((match) => match[1]!)]));
  }
  return imports;
}

test('imports between folders run one way', () => {
  const imports = importsByFolder();
  const circlesFrom = (path: string[]): string[] =>
    [...(imports.get(path.at(-1)!) ?? [])].flatMap((next) => {
      if (next === path[0]) return [[...path, next].join(' > ')];
      return path.includes(next) ? [] : circlesFrom([...path, next]);
    });
  expect(imports.get('lifecycle')).toContain('database');
  expect([...imports.keys()].flatMap((folder) => circlesFrom([folder])).slice(0, 5)).toEqual([]);
});
