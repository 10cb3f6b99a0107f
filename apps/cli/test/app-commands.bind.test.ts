// What each command makes of its files is tested in its app. Here: arguments, output and exit codes get through.
import { expect, it } from '@jest/globals';
import { codeBlocks, runShellExamples, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';
import { parseAllDocuments } from 'yaml';

const main = `${workspaceRoot}/apps/cli/src/main.ts`;
const trimtab = (line, cwd = workspaceRoot) =>
  execa(process.execPath, [main, ...line.split(' ')], { cwd, reject: false });

it('checks secrets and a policy as the manual shows', async () => {
  const blocks = codeBlocks('docs/cli.md').filter(({ heading }) => heading === 'Check and import');
  const alias = { heading: '', language: 'sh', text: 'trimtab() { node "$MAIN" "$@"; }\n' };
  const [, ...examples] = await runShellExamples([alias, ...blocks], { env: { MAIN: main }, cwd: workspaceRoot });
  expect(examples).toHaveLength(2);
  expect(examples.map(({ printed }) => printed)).toEqual(examples.map(({ shown }) => shown));
});

it('imports a zone file from where the user is, with nothing but manifests on standard output', async () => {
  const folder = `${workspaceRoot}/apps/dns-zone-controller/test`;
  const { exitCode, stdout, stderr } = await trimtab('import zone --namespace dns example.org.zone', folder);
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining('Carried over')]);
  const manifests = parseAllDocuments(stdout).map((document) => document.toJS());
  expect(manifests.find(({ kind }) => kind === 'DNSZone').spec.zoneName).toBe('example.org');
  expect(new Set(manifests.map(({ metadata }) => metadata.namespace))).toEqual(new Set(['dns']));
});

it.each([
  ['check secrets', 2, 'missing --environment dev'],
  ['check policy', 1, 'missing'],
  ['import zone', 1, 'missing'],
])('`%s` has help of its own, and exits with %i for a file that is not there', async (command, exitCode, args) => {
  expect(await trimtab(`${command} --help`)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(`trimtab ${command}`),
  });
  expect(await trimtab(`${command} ${args}`)).toMatchObject({ exitCode, stderr: expect.stringContaining('missing') });
});
