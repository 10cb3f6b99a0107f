// Records' data, beside BIND's own reading of it.
import { spawnSync } from 'node:child_process';
import { expect, it } from '@jest/globals';
import { isFullRun, tempFolder } from '@trimtab/testbed';
import { attempt, InvalidData } from '@trimtab/zone-data/names';
import { parseRdata, spell } from '@trimtab/zone-data/rdata/rdata';
import { codeOf } from '@trimtab/zone-data/rdata/types';
import * as fc from 'fast-check';
import { everyType } from './every-type.ts';

const generic = (bytes: Buffer) => `\\# ${bytes.length} ${bytes.toString('hex')}`;
const parse = (type: string, text: string) => Buffer.from(parseRdata(codeOf(type), text, 'z.test'), 'latin1');

it.each(everyType)(
  '%s %s has the wire form that BIND gives it, and is spelt so that both read it back',
  (type, text) => {
    const byBind = (spelling: string) =>
      spawnSync('named-rrchecker', ['-u', '-o', 'z.test'], { input: `IN ${type} ${spelling}\n`, encoding: 'utf8' })
        .stdout.trim()
        .split(/\s+/)
        .slice(2)
        .join(' ')
        .toLowerCase();
    const bytes = parse(type, text);
    const spelling = spell(codeOf(type), bytes.toString('latin1'));
    expect([byBind(text), byBind(spelling)]).toEqual([generic(bytes).trim(), generic(bytes).trim()]);
    expect([parse(type, spelling), parse(type, generic(bytes))]).toEqual([bytes, bytes]);
  },
);

/** What BIND refuses in these lines. */
function refusedByBind(lines: string[]) {
  const folder = tempFolder('rdata');
  folder.write({ zone: ['@ 1 SOA ns.test. a.test. 1 1 1 1 1', '@ NS ns.test.', ...lines, ''].join('\n') });
  const { stdout } = spawnSync('named-checkzone', ['-i', 'none', '-k', 'ignore', '-m', 'ignore', 'z.test', 'zone'], {
    cwd: folder.path,
    encoding: 'utf8',
  });
  folder.remove();
  return [...stdout.matchAll(/^dns_rdata_fromtext: zone:(\d+): .*/gm)].map(
    ([message, line]) => `${lines[Number(line) - 3]} ${message}`,
  );
}

it('takes no damaged data that BIND would refuse', async () => {
  expect(refusedByBind(['a A \\# 1 00'])).toHaveLength(1);
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(2),
    fc.array(fc.oneof(fc.nat(9), fc.nat(255), fc.constantFrom(...Buffer.from('()[]{}|*+?^$\\-,!:'))), { maxLength: 2 }),
  );
  const trials = await fc.sample(
    fc.tuple(fc.constantFrom(...everyType), fc.array(edit, { minLength: 1, maxLength: 2 })),
    {
      seed: 16,
      numRuns: isFullRun ? 200_000 : 10_000,
    },
  );
  const taken = trials.flatMap(([[type, text], edits], index) => {
    const bytes = edits.reduce(
      (last, [at, removed, added]) => last.toSpliced(at % (last.length + 1), removed, ...added),
      [...parse(type, text)],
    );
    const result = attempt(() => parse(type, generic(Buffer.from(bytes))));
    return result instanceof InvalidData ? [] : `n${index} ${type} ${generic(result)}`;
  });
  expect(taken.length).toBeGreaterThan(1000);
  expect(refusedByBind(taken).slice(0, 30)).toEqual([]);
});

it.each([
  ['HTTPS', '1 svc.example.net alpn=h2', 'Write "svc.example.net." or "svc.example.net.z.test."'],
  ['HTTPS', '1 . alpn=h2 alpn=h3', 'given twice'],
  ['HTTPS', '1 . alpm=h2', 'one of mandatory, alpn'],
  ['HTTPS', '1 . alpn="h2', 'not closed'],
  ['TXT', 'v=spf1 -all', 'Put the text in double quotes'],
  ['TXT', 'v=DKIM1;p=abc', 'would begin a comment'],
  ['DS', '1 13 2 ABCD', 'has 2 bytes, and needs 32'],
  ['TLSA', '3 1 1', 'ends where data in hex should follow'],
  ['SSHFP', '1 9 abc', 'two digits for each byte'],
  ['MX', '10 mail 20', '"20" follows its end'],
  ['TYPE65280', '\\# 2 00', 'has 1 bytes, and not 2'],
  ['TYPE65280', '00', 'takes only the form'],
  ['NS', '\\# 2 c000', 'never ends'],
  ['NSEC', 'a. A', 'makes these itself'],
  ['TYPE255', '\\# 0', 'reserved'],
  ['ALIAS', 'a.', 'not a type of record'],
])('%s %s is refused with: %s', (type, text, cause) => {
  expect(() => parse(type, text)).toThrow(cause);
});
