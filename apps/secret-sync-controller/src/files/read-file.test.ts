import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { Keyring } from '../sops/keyring.ts';
import { fileReader } from './read-file.ts';

const read = (format, text) => fileReader(new Keyring(undefined, 'key'))('file', Buffer.from(text), format);
async function values(format, text) {
  const { pairs, error } = await read(format, text);
  if (error) throw error;
  return Object.fromEntries(pairs.map(({ key, value, disabled }) => [disabled ? `#${key}` : key, value]));
}

describe('.env', () => {
  it.each([
    ['A="x y"', '"x y"', /quotes/],
    ["A='x y'", "'x y'", /quotes/],
    ['A="x"y', '"x"y', /quotes/],
    ['A="x\\ny"', '"x\\ny"', /quotes/],
    ['A=p #q', 'p #q', /" #"/],
    ['A=x\r\n', 'x', /CRLF/],
    ['\uFEFFA=x', 'x', /byte-order mark/],
    ['A=p#q', 'p#q', /^$/],
    ['A={"k":"v#1"}', '{"k":"v#1"}', /^$/],
    ['A=b=c==', 'b=c==', /^$/],
    ['A=$B', '$B', /^$/],
    ['A=x\\ny', 'x\\ny', /^$/],
    ['  A = x  ', 'x', /^$/],
    ['export A=x', 'x', /^$/],
    ['A=x\nA=x', 'x', /^$/],
    ['A=', '', /^$/],
  ])('%j gives %j', async (text, value, warning) => {
    expect(await values('dotenv', text)).toEqual({ A: value });
    expect((await read('dotenv', text)).warnings.map(({ message }) => message).join()).toMatch(warning);
  });

  it('a comment disables a key only if it is an assignment, and no live line has that key', async () => {
    const text = '#OLD=1\n# SPACED=2\nLIVE=3\n#LIVE=4\n# set x=y to debug\n# see https://example.test/?a=b\n';
    expect(await values('dotenv', text)).toEqual({ LIVE: '3', '#OLD': '1', '#SPACED': '2' });
  });
});

describe('.yaml', () => {
  it('joins maps and lists, and keeps each scalar as it was typed', async () => {
    const text =
      'db:\n  hosts: [a, b]\n  pin: 007\n  on: yes\n  tls: True\n  none: ~\n  1: 1.10\npem: |\n  one\n  ---\n  two\n';
    expect(await values('yaml', text)).toEqual({
      'db.hosts[0]': 'a',
      'db.hosts[1]': 'b',
      'db.pin': '007',
      'db.on': 'yes',
      'db.tls': 'true',
      'db.none': '',
      'db.1': '1.10',
      pem: 'one\n---\ntwo\n',
    });
  });

  it('reads the same with a byte-order mark and CRLF', async () => {
    expect(await values('yaml', '\uFEFFa: x\r\nb: |\r\n  one\r\n  two\r\n')).toEqual({ a: 'x', b: 'one\ntwo\n' });
  });

  it.each([['a: #secret'], ['a: &secret'], ['a: pass #word']])('warns that %j has lost text', async (text) => {
    expect((await read('yaml', text)).warnings).toMatchObject([{ line: 1 }]);
  });
});

it('.properties has comments, and no disabled keys', async () => {
  expect(await values('properties', '#a=1\n!b=2\nserver.port = 80\npath=C:\\new\n')).toEqual({
    'server.port': '80',
    path: 'C:\\new',
  });
});

describe('a bad file', () => {
  const bomb = [...'abcdefghij']
    .map(
      (name, at) =>
        `${name}: &n${at} [${Array(9)
          .fill(at ? `*n${at - 1}` : 'x')
          .join()}]`,
    )
    .join('\n');

  it.each([
    ['dotenv', 'A=1\nhunter2', 2, /no "="/],
    ['dotenv', 'A=1\n=hunter2', 2, /no key/],
    ['dotenv', 'A=1\nA=hunter2', 2, /repeats the key of line 1/],
    ['dotenv', 'A="hunter2\nmore"', 1, /quote/],
    ['dotenv', 'A=hunter2\rB=2\r', 1, /CR/],
    ['dotenv', 'A=x\nhunter2+hunter2/hunter2==', 2, /several lines/],
    ['dotenv', Buffer.from('A=hunter2\xe9', 'latin1'), undefined, /UTF-8/],
    ['dotenv', Buffer.from('A=hunter2', 'utf16le'), undefined, /UTF-8/],
    ['dotenv', `A=${'x'.repeat(5 * 2 ** 20)}`, undefined, /5 MiB/],
    ['properties', 'a: hunter2', 1, /no "="/],
    ['properties', 'a=ENC[AES256_GCM,data:hunter2]', undefined, /encrypted/],
    ['yaml', 'a: 1\nb: "hunter2', 2, /not valid YAML/],
    ['yaml', 'a: 1\na: hunter2', 2, /repeats/],
    ['yaml', 'a.b: 1\na: {b: hunter2}', 2, /repeats/],
    ['yaml', 'a: !hunter2', 1, /tag/],
    ['yaml', 'a: *hunter2', 1, /alias/],
    ['yaml', 'A=hunter2', 1, /not a YAML map/],
    ['yaml', `a: ${'['.repeat(100)}${']'.repeat(100)}`, 1, /nests deeper/],
    ['yaml', '# note\ra: hunter2\r', undefined, /CR/],
    ['yaml', `a: &big ${'x'.repeat(2 ** 20)}\nb: [${'*big,'.repeat(20)}]`, 2, /16 MiB/],
    ['dotenv', `sops_${'__list_'.repeat(500_000)}`, 1, /no "="/],
    ['yaml', bomb, 1, /expands/],
  ])(
    '%s, case %#, is refused whole, by line and cause and with none of its text',
    async (format, text, line, cause) => {
      const { pairs, error } = await read(format, text);
      expect({ pairs, line: error?.line, message: error?.message }).toEqual({
        pairs: [],
        line,
        message: expect.stringMatching(cause),
      });
      expect(error.message).not.toContain('hunter2');
    },
  );

  it('never ends in an error that is not ours', () => {
    const pieces = fc.constantFrom(...'a=:#"\'&*!|-[]{},? \n\r\t', '<<', '---', 'sops', 'sops_mac=', 'mac: ', '\n  ');
    return fc.assert(
      fc.asyncProperty(
        fc.constantFrom('dotenv', 'yaml', 'properties', 'manifests', 'whole'),
        fc.string({ unit: pieces, maxLength: 30 }),
        async (format, text) => {
          expect(await read(format, text)).toHaveProperty('pairs');
        },
      ),
      { seed: 6, numRuns: 3000 },
    );
  });
});
