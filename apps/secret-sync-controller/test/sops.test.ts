import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { tempFolder } from '@trimtab/testbed';
import { execa } from 'execa';
import * as fc from 'fast-check';
import { parse } from 'yaml';
import { fileReader } from '../src/files/read-file.ts';
import { Keyring } from '../src/sops/keyring.ts';
import { ageKey, encrypt, sops } from './fixtures/sops.ts';

const [key, second, third] = [ageKey(), ageKey(), ageKey()];
const folder = tempFolder('sops');
const env = { SOPS_AGE_KEY: key.text, GNUPGHOME: folder.path };
const seeded = { seed: 6, numRuns: 25, endOnFailure: true };

afterAll(async () => {
  await execa('gpgconf', ['--kill', 'all'], { env });
  folder.remove();
});

const formatOf = (name) => (name.endsWith('.env') ? 'dotenv' : 'yaml');
const read = (name, text, keys = key.text) =>
  fileReader(new Keyring(keys, 'the key file'))(name, Buffer.from(text), formatOf(name));
async function values(name, text, keys?) {
  const { pairs, error } = await read(name, text, keys);
  if (error) throw error;
  return Object.fromEntries(pairs.map((pair) => [`${pair.disabled ? '#' : ''}${pair.key}`, pair.value]));
}
const sopsAccepts = (name, text) =>
  sops(['decrypt', '--filename-override', name], text, { env }).then(
    () => true,
    () => false,
  );
const withRules = (rule, name, text) => {
  folder.write({
    'rules.yaml': JSON.stringify({ creation_rules: [{ ...(rule.key_groups ? {} : { age: key.recipient }), ...rule }] }),
  });
  return sops(['--config', `${folder.path}/rules.yaml`, 'encrypt', '--filename-override', name], text);
};

const awkward = fc.constantFrom(...'ab1 #=\\n"\'$`:{}[],&*!|>%@-', '\\n', '\u00e9', '\u{1f511}', 'ENC', 'sops');
const dotenvFiles = fc.dictionary(
  fc.stringMatching(/^[A-Z0-9][A-Z0-9_.]{0,8}(_unencrypted)?$/),
  fc
    .string({ unit: awkward, maxLength: 20 })
    .map((value) => value.trim())
    .filter((value) => !/^["'`]/.test(value)),
  { minKeys: 1, maxKeys: 12, noNullPrototype: true },
);
const { tree } = fc.letrec((tie) => ({
  leaf: fc.oneof(
    fc.string({ unit: fc.oneof(awkward, fc.constantFrom('\n', '\t', '\r')) }),
    fc.integer(),
    fc.boolean(),
    fc.constantFrom(null, 1.5, 1e21, '007', 'true', 'null', '2024-01-02'),
  ),
  node: fc.oneof({ maxDepth: 3 }, tie('leaf'), fc.array(tie('node'), { maxLength: 3 }), tie('tree')),
  tree: fc.dictionary(fc.stringMatching(/^[a-c0-9][a-c0-9 :#]{0,3}(_unencrypted)?$/), tie('node'), {
    minKeys: 1,
    maxKeys: 4,
    noNullPrototype: true,
  }),
}));

function flatten(node, path = '') {
  if (Array.isArray(node)) return node.flatMap((item, index) => flatten(item, `${path}[${index}]`));
  if (node === null || typeof node !== 'object') return [[path, node]];
  return Object.entries(node).flatMap(([name, value]) => flatten(value, path === '' ? name : `${path}.${name}`));
}

describe('against the real sops', () => {
  it('a dotenv file gives what was typed', () =>
    fc.assert(
      fc.asyncProperty(dotenvFiles, async (typed) => {
        const text = Object.entries(typed)
          .map(([name, value]) => `${name}=${value}\n`)
          .join('');
        expect(await values('a.env', await encrypt('a.env', text, key))).toEqual(typed);
        expect(await values('a.env', text)).toEqual(typed);
      }),
      seeded,
    ));

  it('a YAML file gives what was typed, under every rule of what to encrypt', () => {
    const rules = [
      {},
      { mac_only_encrypted: true },
      { encrypted_regex: '^[ab]' },
      { unencrypted_regex: '[0-9]$' },
      { encrypted_suffix: 'a' },
      { unencrypted_suffix: 'b' },
    ];
    return fc.assert(
      fc.asyncProperty(tree, fc.constantFrom(...rules), async (typed, rule) => {
        const file = await withRules(rule, 'a.yaml', JSON.stringify(typed, null, 1));
        const found = await values('a.yaml', file).catch(async (error) => {
          // For some block scalars in lists, sops writes YAML that it cannot read itself.
          fc.pre(await sopsAccepts('a.yaml', file));
          throw error;
        });
        const expected = flatten(typed);
        expect(Object.keys(found).sort()).toEqual(expected.map(([name]) => name).sort());
        expect(
          expected.map(([name, value]) => (typeof value === 'number' ? Number(found[name]) : found[name])),
        ).toEqual(expected.map(([, value]) => (typeof value === 'number' ? value : String(value ?? ''))));
      }),
      { ...seeded, numRuns: 50 },
    );
  });

  it.each([
    ['a.env', 'A=1\nB=2\nC_unencrypted=3\n#D=4\nE=\n'],
    ['a.yaml', 'a: "1"\nb: "2"\nc_unencrypted: three\nd: ""\n'],
  ])('%s with a line deleted, moved, commented or altered is refused whenever sops refuses it', async (name, text) => {
    const lines = (await encrypt(name, text, key)).split('\n');
    const edits = {
      deleted: (at) => lines.toSpliced(at, 1),
      moved: (at) => lines.with(at, lines[(at + 1) % 4]).with((at + 1) % 4, lines[at]),
      commented: (at) => lines.with(at, `#${lines[at]}`),
      altered: (at) => lines.with(at, lines[at].replace(/(data:|=|: )(?!ENC)./, '$1Q')),
      added: (at) => lines.toSpliced(at, 0, name === 'a.env' ? 'X=added' : 'x: added'),
    };
    for (const [edit, apply] of Object.entries(edits)) {
      for (const at of [0, 2, 3]) {
        const edited = apply(at).join('\n');
        const accepted = await sopsAccepts(name, edited);
        expect({ edit, at, accepted: !(await read(name, edited)).error }).toEqual({ edit, at, accepted });
      }
    }
  });

  it('takes a time of encryption that another tool has respelled', async () => {
    const text = (await encrypt('a.yaml', 'a: b\n', key)).replace(/(?<=lastmodified: "[^"]+)Z/, '+00:00');
    expect(text).toContain('+00:00');
    expect([await sopsAccepts('a.yaml', text), await values('a.yaml', text)]).toEqual([true, { a: 'b' }]);
  });

  it('reads several documents, merge keys, comments in lists and keys that look like numbers', async () => {
    const text =
      'base: &base {user: me}\ndb:\n  <<: *base\n  hosts:\n    # the first\n    - one\n    - two\n"10": ten\n"2": two\n---\nlater: True\n';
    const expected = {
      'base.user': 'me',
      'db.user': 'me',
      'db.hosts[0]': 'one',
      'db.hosts[1]': 'two',
      10: 'ten',
      2: 'two',
      later: 'true',
    };
    expect(await values('a.yaml', await encrypt('a.yaml', text, key))).toEqual(expected);
    expect(await values('a.yaml', text)).toEqual(expected);
  });

  it.each([
    [{ encrypted_comment_regex: 'sops:enc' }, '# sops:enc\na: hidden\nb: shown\n'],
    [{ unencrypted_comment_regex: 'sops:dec' }, 'a: hidden\n# sops:dec\nb: shown\n'],
  ])('follows the rule %j', async (rule, text) => {
    const file = await withRules(rule, 'a.yaml', text);
    expect(parse(file)).toMatchObject({ a: expect.stringMatching(/^ENC/), b: 'shown' });
    expect(await values('a.yaml', file)).toEqual({ a: 'hidden', b: 'shown' });
    expect((await read('a.yaml', file.replace('shown', 'forged'))).error.message).toMatch(/MAC/);
  });
});

describe('what sops does to a file', () => {
  it.each([
    ['a typed \\n', 'A=C:\\new\n', (file) => file],
    ['CRLF before encryption', 'A=C:\\new\r\n', (file) => file],
    ['CRLF after encryption', 'A=C:\\new\n', (file) => file.replaceAll('\n', '\r\n')],
    ['a byte-order mark before encryption', '\uFEFFA=C:\\new\n', (file) => file],
    ['a byte-order mark after encryption', 'A=C:\\new\n', (file) => `\uFEFF${file}`],
    ['mixed line ends', 'A=C:\\new\n', (file) => file.replace('\n', '\r\n')],
    ['spaces after each line', 'A=C:\\new\n', (file) => file.replaceAll('\n', '  \n')],
    ['export and spaces', 'export A = C:\\new \n', (file) => file],
  ])('%s changes no value', async (_case, text, alter) => {
    expect(await values('a.env', alter(await encrypt('a.env', text, key)))).toEqual({ A: 'C:\\new' });
  });

  it('only an encrypted comment disables a key', async () => {
    const file = await encrypt('a.env', 'A=1\n#OLD=2\n# just a note\n', key);
    expect(await values('a.env', `#FORGED=3\n${file}`)).toEqual({ A: '1', '#OLD': '2' });
    expect((await read('a.env', `#FORGED=3\n${file}`)).warnings).toMatchObject([{ line: 1, holdsPruning: true }]);
  });

  it('warns of an empty value, which anyone could have added', async () => {
    const { warnings } = await read('a.env', `ADDED=\n${await encrypt('a.env', 'A=1\n', key)}`);
    expect(warnings).toEqual([{ file: 'a.env', line: 1, message: expect.stringContaining('does not authenticate') }]);
  });

  it('warns of each number or date that it may have rewritten', async () => {
    const file = await encrypt('a.yaml', 'pin: 007\nversion: 1.10\nday: 2024-01-02\nquoted: "007"\n', key);
    expect(await values('a.yaml', file)).toEqual({
      pin: '7',
      version: '1.1',
      day: '2024-01-02T00:00:00Z',
      quoted: '007',
    });
    expect((await read('a.yaml', file)).warnings.map(({ line }) => line)).toEqual([1, 2, 3]);
  });

  it('ciphertext is never a value: not with its metadata lost, nor encrypted twice', async () => {
    const stripped = (await encrypt('a.env', 'A=1\n', key)).replace(/^sops_.*\n/gm, '');
    for (const file of [stripped, await encrypt('a.env', stripped, key)]) {
      expect(await read('a.env', file)).toMatchObject({
        pairs: [],
        error: { line: 1, message: expect.stringContaining('ciphertext') },
      });
    }
  });
});

describe('keys', () => {
  const groups = [key, second, third].map(({ recipient }) => ({ age: [recipient] }));
  let pgp;

  beforeAll(async () => {
    const gpg = async (...args) =>
      (await execa('gpg', ['--batch', '--pinentry-mode=loopback', '--passphrase=', ...args], { env })).stdout;
    await gpg('--quick-generate-key', 'test@example.test', 'future-default', 'default', 'never');
    const fingerprint = /^fpr:+(\w+)/m.exec(await gpg('--with-colons', '--list-keys'))[1];
    pgp = { fingerprint, text: await gpg('--armor', '--export-secret-keys') };
  });

  it.each([
    ['a.env', 'A=1\n'],
    ['a.yaml', 'A: "1"\n'],
  ])('%s opens with PGP, beside an age key in the same text', async (name, text) => {
    const file = await sops(['encrypt', '--pgp', pgp.fingerprint, '--filename-override', name], text, { env });
    expect(await values(name, file, `${key.text}\n${pgp.text}`)).toEqual({ A: '1' });
    expect((await read(name, file)).error).toMatchObject({
      reason: 'wrong_key',
      message: expect.stringContaining(pgp.fingerprint),
    });
  });

  it.each([
    ['a.env', 'A=1\n'],
    ['a.yaml', 'A: "1"\n'],
  ])('%s in key groups opens with any two of three, and not with one', async (name, text) => {
    const file = await withRules({ key_groups: groups, shamir_threshold: 2 }, name, text);
    for (const pair of [
      [key, second],
      [third, key],
      [second, third],
    ]) {
      expect(await values(name, file, pair.map((each) => each.text).join(''))).toEqual({ A: '1' });
    }
    expect((await read(name, file)).error.message).toContain('1 of the 2 key groups');
  });

  it('with no threshold, every group is needed', async () => {
    const file = await withRules({ key_groups: groups }, 'a.env', 'A=1\n');
    expect((await read('a.env', file, key.text + second.text)).error.reason).toBe('wrong_key');
    expect(await values('a.env', file, key.text + second.text + third.text)).toEqual({ A: '1' });
  });

  it('a key file saved on Windows works, and a public key is named as the mistake', async () => {
    const file = await encrypt('a.env', 'A=1\n', key);
    expect(await values('a.env', file, `\uFEFF${key.text.replaceAll('\n', '\r\n')}`)).toEqual({ A: '1' });
    expect((await read('a.env', file, key.recipient)).error.reason).toBe('invalid_key_format');
  });

  it.each([
    ['kms', 'AWS KMS'],
    ['gcp_kms', 'GCP KMS'],
    ['azure_kv', 'Azure Key Vault'],
    ['hc_vault', 'Vault transit'],
  ])('a file that needs %s is refused by name', async (field, service) => {
    const file = (await encrypt('a.env', 'A=1\n', key)).replaceAll('sops_age__', `sops_${field}__`);
    expect((await read('a.env', file)).error).toMatchObject({
      reason: 'unsupported_format',
      message: expect.stringContaining(service),
    });
  });
});
