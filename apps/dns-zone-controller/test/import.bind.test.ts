import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { tempFolder } from '@trimtab/testbed';
import { runCommand } from '../src/import/command.ts';
import { everyType } from './every-type.ts';
import { dig, run } from './named.ts';
import { World } from './world.ts';

const sample = join(import.meta.dirname, 'example.org.zone');
const apex = '$TTL 60\n@ SOA ns.example.net. a.example.net. 1 1 1 1 1\n@ NS ns.example.net.\n';
const folder = tempFolder('import');

function importText(name, text, ...options) {
  folder.write({ [name]: text });
  return runCommand(['import', join(folder.path, name), ...options]);
}

afterAll(() => folder.remove());

it('prints manifests that give the same AXFR as the file', async () => {
  const main = join(import.meta.dirname, '../src/main.ts');
  const all = everyType.map(
    ([type, value], index) => `t${index}.example.org. 60 ${type === 'DS' ? 'NS a.\n 60 ' : ''}${type} ${value}\n`,
  );
  folder.write({ all: `${readFileSync(sample, 'utf8')}$ORIGIN example.org.\n${all.join('')}` });
  const file = join(folder.path, 'all');
  const { stdout, stderr } = await run('node', [main, 'import', file, '--namespace', 'dns', '--instance', 'main']);
  expect(stderr).toBe(`Carried over ${26 + all.length} of the ${26 + all.length} records of example.org.\n`);
  const world = await World.start();
  try {
    await world.namespace('dns');
    await world.plane.kubectl(['apply', '-f', '-'], stdout);
    const instance = await world.instance('dns', 'main', { config: { allowTransfer: ['127.0.0.1'] } });
    await world.startController();
    await world.reaches({ kind: 'DNSZone', metadata: { namespace: 'dns', name: 'example.org' } });

    const dump = await run('named-checkzone', ['-i', 'none', '-o', '-', 'example.org', file]);
    const linesOf = (lines) => new Set(lines.map((line) => line.replaceAll(/\s+/g, ' ').replace(/^WWW/, 'www')));
    expect(linesOf(await dig(world.portOf(instance.metadata), 'example.org', 'AXFR'))).toEqual(
      linesOf(dump.stdout.trim().split('\n')),
    );
  } finally {
    await world.stop();
  }
});

it('names each record that it cannot carry over, and keeps the rest', async () => {
  const extra = [
    's SSHFP 1 1 0123456789012345678901234567890123456789',
    'a_b A 192.0.2.1',
    'raw TXT "\\255"',
    'out.example.net. A 192.0.2.1',
    'ok A 192.0.2.1',
    'a\\032b A 192.0.2.1',
  ];
  const { exitCode, stdout, stderr } = await importText('z.test.zone', apex + extra.join('\n'));
  expect(stderr.split('\n')).toEqual([
    `${folder.path}/z.test.zone:7: ignoring out-of-zone data (out.example.net)`,
    expect.stringMatching(/^Not carried over: a\\032b\.z\.test\. 60 IN A 192\.0\.2\.1$/),
    expect.stringMatching(/^ {2}The cause: .* is not a domain name/),
    'Carried over 6 of the 7 records of z.test.',
    '',
  ]);
  expect([exitCode, stdout.match(/(?<=^kind: ")\w+/gm).join()]).toEqual([
    0,
    'DNSRecord,ARecord,DNSRecord,DNSRecord,DNSZone',
  ]);
});

it('names the records of a set that is too large', async () => {
  const { stdout, stderr } = await importText('z.test.zone', `${apex}$GENERATE 1-101 big A 192.0.2.$`);
  expect(stderr.match(/big.*\n.*more than 100 records of type A/g)).toHaveLength(101);
  expect(stdout).not.toContain('big');
});

describe('a file', () => {
  const text = readFileSync(sample, 'utf8');

  it.each([
    ['Windows line ends and a byte order mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['no last line end', text.trimEnd()],
    ['only an $INCLUDE', `$INCLUDE "${sample}"`],
  ])('with %s gives the same manifests', async (_, variant) => {
    expect(await importText('variant', variant)).toEqual(await runCommand(['import', sample]));
  });

  it.each([['db.z.test'], ['z.test.db'], ['other.zone', '--zone', 'Z.test.']])(
    '%s with no $ORIGIN is given a name',
    async (name, ...options) => {
      expect((await importText(name, apex, ...options)).stdout).toContain('zoneName: "z.test"');
    },
  );

  it.each([
    ['nameless', apex, 'Give the name with --zone'],
    ['z.test.zone', `${apex}a A 999.1.1.1`, "z.test.zone:4: near '999.1.1.1': bad dotted quad"],
    ['z.test.zone', '', 'has 0 SOA records'],
    ['z.test.zone', apex.replace('a.example.net.', '.'), 'spec.soaRecord.adminEmail'],
  ])('%s that cannot be used is refused with the cause (%#)', async (name, content, cause) => {
    expect(await importText(name, content)).toEqual({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });

  it('that is missing is named', async () => {
    expect(await runCommand(['import', join(folder.path, 'absent')])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('cannot read'),
    });
  });
});

it.each([[['import']], [['export', 'x']], [['import', 'x', '--force']]])('shows its usage for %j', async (args) => {
  expect(await runCommand(args)).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringContaining('Usage:') });
});

it('leaves out the types that a name has no room for', async () => {
  const types = Array.from({ length: 41 }, (_, index) => `many TYPE${1000 + index} \\# 0\n`);
  expect((await importText('z.test.zone', apex + types.join(''))).stderr).toMatch(
    /more than 40 types.*\nCarried over 42 of the 43/,
  );
});
