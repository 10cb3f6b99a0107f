// Each case is one export of a sample library, as released and as changed, so that two runs of tsc serve them all.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { tempFolder } from '@trimtab/testbed';
import { kitBreaks } from '../src/compatibility/kit-breaks.ts';
import { programAgainst } from '../src/compatibility/kit-program.ts';

/** In each source, `«a|b»` is `a` in the release and `b` now. `X` stands for the export's name. */
const narrowed = {
  'an export is removed': '«const X = 1|const XGone = 1»;',
  "a constant's value changes": "const X = «'a'|'b'»;",
  'a constant loses an entry': 'const X = { a: 1, «b: 2|» };',
  'a function needs another argument': 'function X(a: string«|, b: string»): void {}',
  'a function takes less': 'function X(a: string« or number|»): void {}',
  'a function may return more': 'function X(): string«| or undefined» { return ""; }',
  "a function's options lose one": 'function X(options: { a?: string; «b?: string|» }): void {}',
  'a type parameter is constrained': 'interface X<T«| extends string»> { a: T }',
  'a class loses a method': 'class X { #own = 1; «run(): void {}|» }',
  'a method takes less': 'class X { #own = 1; run(a: string« or number|»): void {} }',
  'a method becomes private': 'class X { «|private» run(): void {} }',
  'a static method is removed': 'class X { «static make(): void {}|» }',
  'a constructor takes less': 'class X { constructor(a: string« or number|») {} }',
  'a constructor becomes private': 'class X { «|private» constructor() {} }',
  'an interface loses an optional member': 'interface X { a: string; «b?: string|» }',
  'an interface that users build gains a required member': 'interface X { a: string; «|b: string» }',
  'a member that users read becomes optional': 'interface X { a«|?»: string }',
  'a nested option is removed': 'interface XOptions { lease?: { a?: number; «b?: number|» } }',
  'an option becomes required': 'interface XOptions { a«?|»: string }',
  'a callback gets less': 'interface XOptions { onDone: (result: { a: string; «b: string|» }) => void }',
  'a union loses a member': "type X = 'a' or 'b'« or 'c'|»;",
  'a type that is not exported narrows': "function X(a: XLane): void {} type XLane = 'a'« or 'b'|»;",
};

const widened = {
  'a constant gains an entry': 'const X = { a: 1, «|b: 2» };',
  'a function takes more': 'function X(a: string«| or number, b?: string»): void {}',
  'a function returns more fields': 'function X(): { a: 1; «|b: 2» } { return { a: 1, «|b: 2» }; }',
  'a class changes in private, and gains a method':
    'class X { «#a = 1; private b = 1;|#c = 1; more(): void {}» run(): this { return this; } }',
  'a class that its methods take gains a method':
    'class X { #own = 1; merge(other: X): X { return other; } «|more(): void {}» }',
  'an interface gains an optional member': 'interface X { a: string; «|b?: string» }',
  'an option takes more, and another is added': 'interface XOptions { a«|?»: string«| or number; b?: string» }',
  'a callback gets more': 'interface XOptions { onDone: (result: { a: string; «|b: string» }) => void }',
  'a union gains a member': "type X = { why: string } & ({ type: 'a' } or { type: 'b' }«| or { type: 'c' }»);",
  'a type that users only receive gains a member': 'interface Run<T> { status: T; «|event(): void» }',
  'a type gains a parameter with a default': 'interface X<T«|, U = string»> { a: T }',
};

const cases = Object.entries({ ...narrowed, ...widened }).map(([title, source], index) => ({
  title,
  source: source.replaceAll(/\bX/g, `Case${index}x`),
}));
const nameIn = (source) => /(?:const|function|interface|class|type) (\w+)/.exec(source)[1];
const folder = tempFolder('kit');
let findings, unchanged;

function writeLibrary(version: '$1' | '$2') {
  const sources = cases.map(({ source }) => source.replaceAll(/«(.*?)\|(.*?)»/g, version).replaceAll(' or ', ' | '));
  const exported = sources.map((source) => (/^(interface|type)/.test(source) ? 'type ' : '') + nameIn(source));
  folder.write({
    'package.json': '{ "type": "module" }',
    'parts.ts': sources.map((source) => `export ${source}`).join('\n'),
    'index.ts': `export { ${exported.join(', ')} } from './parts.ts';`,
  });
}

beforeAll(() => {
  writeLibrary('$1');
  const program = programAgainst({ './index.ts': join(folder.path, 'index.ts') });
  unchanged = kitBreaks(program, join(folder.path, 'released.ts'));
  writeLibrary('$2');
  findings = kitBreaks(program, join(folder.path, 'released.ts'));
});

afterAll(() => folder.remove());

function findingsOf(title) {
  const name = nameIn(cases.find((each) => each.title === title).source);
  return findings.filter((finding) => /^\w+/.exec(finding)?.[0] === name);
}

it('finds nothing in the release itself', () => {
  expect(unchanged).toEqual([]);
});

it.each(Object.keys(narrowed))('names the export if %s', (title) => {
  expect(findingsOf(title)).not.toEqual([]);
});

it.each(Object.keys(widened))('passes if %s', (title) => {
  expect(findingsOf(title)).toEqual([]);
});
