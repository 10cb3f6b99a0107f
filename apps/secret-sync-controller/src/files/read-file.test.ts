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

  it.each(['ConnectionStrings:Redis', 'Oauth2ClientKey', 'Db:Oauth2K', 'S3_ACCESS_KEY_FOR_THE_BACKUPS_1'])(
    '%s may be empty',
    async (key) => {
      expect(await values('dotenv', `${key}=`)).toEqual({ [key]: '' });
    },
  );

  it('a comment disables a key only if it is an assignment, and no live line has that key', async () => {
    const text = '#OLD=1\n# SPACED=2\nLIVE=3\n#LIVE=4\n# set x=y to debug\n# see https://example.test/?a=b\n';
    expect(await values('dotenv', text)).toEqual({ LIVE: '3', '#OLD': '1', '#SPACED': '2' });
  });
});

describe('.env with quotes: strip', () => {
  it.each([
    ['A="x y" # note', 'x y'],
    ["export A='$B \\n \"'", '$B \\n "'],
    ['A="x\\ny\\"\\\\\\$z"', 'x\ny"\\$z'],
    ['\uFEFFA="one\r\n#two\r\n"\r\n', 'one\n#two\n'],
    ['A=p#q #note', 'p#q'],
    ['A=C:\\new', 'C:\\new'],
  ])('%j gives %j', async (text, value) => {
    expect(await values('quoted-dotenv', text)).toEqual({ A: value });
  });

  it('gives back any value that was quoted', () =>
    fc.assert(
      fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'an =#$"\'\\\n') }), async (value) => {
        expect(await values('quoted-dotenv', `A="${value.replace(/["\\$]/g, '\\$&')}"\nB=1`)).toEqual({
          A: value,
          B: '1',
        });
      }),
      { seed: 6, numRuns: 500 },
    ));

  it('warns of a variable', async () => {
    expect((await read('quoted-dotenv', 'A=1\nB="${A}"')).warnings).toMatchObject([{ line: 2 }]);
  });
});

it("Java's escapes are read on request, and warned of otherwise", async () => {
  const text = 'url=https\\://a\\:1/?b\\=c\ncity=M\\u00fcnchen\ndir=C\\:\\\\data\n';
  expect((await read('properties', text)).warnings).toHaveLength(3);
  expect(await values('java-properties', `${text}list : a, \\\n    b\nflag`)).toEqual({
    url: 'https://a:1/?b=c',
    city: 'M\u00fcnchen',
    dir: 'C:\\data',
    list: 'a, b',
    flag: '',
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

it('an INI file with CR for line ends is refused, also if it starts with a comment', async () => {
  await expect(values('ini', '; settings\r[db]\ruser = shop\r')).rejects.toThrow('save it with LF line ends');
});

it('a manifest of the kind "secret" is not passed over in silence', async () => {
  const text = 'apiVersion: v1\nkind: secret\nmetadata: {name: db}\nstringData: {a: b}\n';
  expect(await read('any-yaml', text)).toMatchObject({
    pairs: [],
    warnings: [{ message: expect.stringContaining('not spelled "Secret"'), holdsPruning: true }],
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
    ['dotenv', 'URL: postgres://shop:hunter2@db/shop?sslmode=require', 1, /not start with a key/],
    ['dotenv', 'A=1\nTOKEN:hunter2=', 2, /not start with a key/],
    ['dotenv', 'A=1\nhunter2HUNTER2xy1234567=', 2, /not start with a key/],
    ['dotenv', 'A=1\nhunter2_60GrrY167zsiPd67pEvs0aGOv2oasOM1Pg1=', 2, /not start with a key/],
    ['ini', 'a = 1\n["hunter2","x"]\nb = 2', 2, /not start with a key/],
    ['quoted-dotenv', 'URL: x://hunter2?a=b', 1, /not start with a key/],
    ['quoted-dotenv', 'A=1\nB="hunter2\n', 2, /never closed/],
    ['quoted-dotenv', 'A="x"hunter2"', 1, /after the closing quote/],
    ['properties', 'url jdbc:x://db?password=hunter2', 1, /not start with a key/],
    ['java-properties', 'a=hunter2\\u12', 1, /hexadecimal/],
    ['ini', 'postgres://shop:hunter2@db', 1, /not start with a key/],
    ['ini', '[a]\nhunter2', 2, /no "="/],
    ['yaml', 'a: 1\nPASSWORD=hunter2: x', 2, /not start with a key/],
    ['yaml', 'a: {password:hunter2}', 1, /not start with a key/],
    ['yaml', 'a:\n  b:\u00a0hunter2\n  c: 1', 2, /no-break space/],
    ['any-yaml', 'apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: {b: hunter2}', 4, /not Base64/],
    ['properties', 'a: hunter2', 1, /no "="/],
    ['properties', 'a=ENC[AES256_GCM,data:hunter2]', undefined, /encrypted/],
    ['yaml', 'a: 1\nb: "hunter2', 2, /not valid YAML/],
    ['json', '{"a": "1",\n"b": "hunter2}', 2, /not valid JSON/],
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
    const pieces = fc.constantFrom(
      ...'a=:#"\'&*!|-[]{},? \n\r\t',
      '<<',
      '---',
      '\\',
      '"""',
      '`',
      '[sops]',
      '{"sops": {',
      'apiVersion: v1\nkind: Secret\n',
      'metadata: ',
      'sops',
      'sops_mac=',
      'mac: ',
      '\n  ',
    );
    return fc.assert(
      fc.asyncProperty(
        fc.constantFrom(
          ...'dotenv quoted-dotenv yaml any-yaml json ini binary properties java-properties manifests whole'.split(' '),
        ),
        fc.string({ unit: pieces, maxLength: 30 }),
        async (format, text) => {
          expect(await read(format, text)).toHaveProperty('pairs');
        },
      ),
      { seed: 6, numRuns: 3000 },
    );
  });
});
