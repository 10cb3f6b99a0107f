// The self-installing entry, in a copy of its own. Its PATH has only installers that record how they were called.
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { eventually, tempFolder, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';
import { installScript } from '../bootstrap/debian.mjs';

const environment = readFileSync(join(workspaceRoot, 'environment.yml'), 'utf8');
const pins = environment.match(/[\w-]+=\d\S*/g)!;
const repinned = environment.replace(/opa=\S+/, 'opa=99');

let files;
const at = (name) => join(files.path, name);
const fullCalls = () => (existsSync(at('calls')) ? readFileSync(at('calls'), 'utf8').trim().split('\n') : []);
const callsOf = (program) => fullCalls().filter((call) => call.startsWith(`${program} `));
const verbsOf = (program) => callsOf(program).map((call) => call.split(' ')[1]);
const installed = () =>
  readdirSync(at('.local/toolchain/conda-meta')).flatMap((file) => /^.*(?=-\d.*-0.json)/.exec(file) ?? []);

function run(line, { uid = 0, env = {} } = {}) {
  const asUser = `--import=data:text/javascript,process.getuid=()=>${uid}`;
  const options = { env: { PATH: at('bin'), ...env }, extendEnv: false, cwd: files.path };
  return execa(process.execPath, [asUser, at('tools/bootstrap/main.mjs'), ...line.split(' ')], options);
}
const failureOf = (line, options?) => run(line, options).then(Promise.reject.bind(Promise), (error) => error);

/** It prints much, waits while the file `hold-NAME` exists, and fails with the text of the file `fail-NAME`. */
function standIn(name, script = '') {
  const [hold, fail] = [at(`hold-${name}`), at(`fail-${name}`)];
  const text = `#!/bin/sh
    PATH=/usr/bin:/bin
    echo $$ >${at(`pid-${name}`)}
    echo "${name} $*" >>${at('calls')}
    seq -f "${name} says %g" 200
    for _ in $(seq 2000); do [ -e ${hold} ] || break; sleep 0.05; done
    if [ -e ${fail} ]; then cat ${fail}; exit 3; fi
    ${script}\n`;
  files.write({ [`bin/${name}`]: text });
  chmodSync(at(`bin/${name}`), 0o755);
}

/**
 * Its Node is a shell, so the scripts that are handed over to are shell scripts. Like a real conda, it writes a package's
 * record after its files, which matters because another installer's failure kills it at any point.
 */
const conda = `cd "$4" && [ -e conda-meta/history ] || exit 9
  [ -e bin/node ] || { mkdir -p bin && cp /bin/sh bin/draft && mv bin/draft bin/node; }
  for spec; do case $spec in *=*)
    rm -f conda-meta/\${spec%=*}-[0-9]*; touch "conda-meta/\${spec%=*}-\${spec#*=}-0.json"
  esac; done`;

beforeEach(async () => {
  files = tempFolder('bootstrap');
  for (const folder of ['tools/bootstrap', 'libs/step-list']) {
    cpSync(join(workspaceRoot, folder), at(folder), { recursive: true });
  }
  files.write({ 'environment.yml': environment, 'package-lock.json': '{}', 'apps/cli/src/main.ts': 'echo "$@"' });
  for (const name of ['build', 'check', 'test']) files.write({ [`tools/src/${name}.ts`]: `echo ${name}` });
  standIn('micromamba', conda);
  standIn('npm', 'mkdir -p node_modules');
  for (const name of ['apt-get', 'service', 'systemctl']) standIn(name);
  symlinkSync((await execa`which flock`).stdout, at('bin/flock'));
  symlinkSync('/bin/sh', at('bin/sh'));
});
afterEach(() => files.remove());

describe('what a command installs', () => {
  it('is no server for a build, nothing for tests at a start, and every pin for the tests', async () => {
    await run('check');
    expect(installed()).toEqual(['nodejs', 'opa', 'ruff', 'shellcheck']);
    expect(callsOf('apt-get')).toEqual([]);

    await run('start');
    const forTestsOnly = ['actionlint', 'deno', 'flask', 'flask-cors', 'flux', 'moto', 'seaweedfs'];
    expect(installed()).toEqual(expect.arrayContaining(['kubernetes-node', 'postgresql']));
    expect(installed().filter((name) => forTestsOnly.includes(name))).toEqual([]);
    expect(callsOf('apt-get').join()).not.toMatch(/prometheus|gnupg/);

    await run('test');
    expect(callsOf('micromamba').at(-1)!.split(' --channel conda-forge ')[1].split(' ')).toEqual(pins);
    expect(verbsOf('npm')).toEqual(['ci']);
  });

  it('is no development package at a start, and those are added later without removing any', async () => {
    await run('start');
    await run('build');
    await run('start');
    expect(callsOf('npm')).toEqual([
      expect.stringMatching(/^npm ci --omit=dev /),
      expect.stringMatching(/^npm install --no-save --include=dev /),
    ]);
  });

  it('is nothing for pods without root, and a program only when `exec` names it', async () => {
    await run('start', { uid: 1000 });
    expect(installed()).toContain('vault');
    expect(installed().filter((name) => ['traefik', 'postgresql', 'rclone'].includes(name))).toEqual([]);
    expect(callsOf('apt-get')).toEqual([]);

    mkdirSync(at('.local/cluster'));
    expect((await run('cluster exec rclone --help')).stdout).toBe('exec rclone --help');
    expect(installed()).toContain('rclone');
  });

  it.each([
    ['cluster status', 'The local cluster is not running. `npm start` starts it.'],
    ['cluster exec kubectl --context=other', 'The local cluster is not running.'],
    ['cluster stauts', 'Usage: trimtab'],
  ])('is nothing for `%s`, which cannot work', async (line, message) => {
    expect(await failureOf(line)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
    expect([fullCalls(), existsSync(at('.local'))]).toEqual([[], false]);
  });

  it('is only what has changed, and nothing twice for two commands at the same time', async () => {
    files.write({ 'hold-micromamba': '' });
    const first = run('check');
    await eventually(() => expect(callsOf('micromamba')).toHaveLength(1));
    const second = run('build');
    second.stderr.once('data', () => rmSync(at('hold-micromamba')));
    expect(await second).toMatchObject({ stdout: 'build', stderr: 'Waiting for another command that is installing' });
    await first;

    expect(await run('build')).toMatchObject({ stdout: 'build', stderr: '' });
    files.write({ 'package-lock.json': '{ }', 'environment.yml': environment.replace(/deno=\S+/, 'deno=99') });
    await run('build');
    expect([verbsOf('micromamba'), verbsOf('npm')]).toEqual([['install'], ['ci', 'ci']]);
  });
});

describe('the output', () => {
  it('is two lines for each of three installers, which run side by side, and the rest is in the log', async () => {
    const installers = ['micromamba', 'npm', 'apt-get'];
    for (const name of installers) files.write({ [`hold-${name}`]: '' });
    const start = run('start');
    await eventually(() => expect(fullCalls()).toHaveLength(3));
    for (const name of installers) rmSync(at(`hold-${name}`));

    const { stdout, stderr } = await start;
    expect(stdout).toBe('up');
    const titles = ['Install the Debian packages', 'Install the npm packages', 'Install the toolchain'];
    const lines = stderr.replaceAll(/ +(\d+m )?\d+s$/gm, ' TIME').split('\n');
    expect(lines.sort()).toEqual([...titles.map((title) => `… ${title}`), ...titles.map((title) => `✓ ${title} TIME`)]);
    const log = readFileSync(at('.local/install.log'), 'utf8');
    for (const name of installers) expect(log).toContain(`] ${name} says 200\n`);
  });

  it.each([
    ['micromamba', 'Download error (6) Could not resolve hostname', 'could not reach conda-forge.', 'HTTPS_PROXY'],
    ['npm', 'npm error code EAI_AGAIN', 'could not reach its registry.', 'HTTPS_PROXY'],
    ['apt-get', 'No space left on device', 'found the disk full.', 'Free some space'],
    ['npm', 'something new', 'ended with exit code 3.', 'It is safe to run this again.'],
  ])(
    'has the cause, the tail and advice when %s says "%s", and the next run goes on',
    async (name, said, cause, advice) => {
      files.write({ [`fail-${name}`]: `${said}\n` });
      const { exitCode, stdout, stderr } = await failureOf('start');
      const [list, ...report] = stderr.split('\n\n');
      expect([exitCode, stdout, list.match(/✗/g)]).toEqual([1, '', ['✗']]);
      const tail = new RegExp(`^.* from .local/install.log:\n(  ${name} says \\d+\n){11}  ${RegExp.escape(said)}$`);
      expect(report).toEqual([`${name} ${cause}`, expect.stringMatching(tail), expect.stringContaining(advice)]);

      rmSync(at(`fail-${name}`));
      const before = callsOf(name).length;
      expect((await run('start')).stdout).toBe('up');
      expect(callsOf(name).length).toBeGreaterThan(before);
    },
  );

  it('says how to get a conda, or to keep it under sudo, before anything is installed', async () => {
    rmSync(at('bin/micromamba'));
    await expect(run('build')).rejects.toThrow(/needs nodejs, opa from conda-forge[^]*micromamba-installation.html$/);
    await expect(run('start', { env: { SUDO_USER: 'someone' } })).rejects.toThrow('sudo env "PATH=$PATH"');
    expect(fullCalls()).toEqual([]);
  });

  it('gives a user who is not root the command that installs the Debian packages', async () => {
    expect((await run('test', { uid: 1000 })).stderr).toMatch(/sudo sh -c 'apt-get update .* install .*bind9/);
    expect(callsOf('apt-get')).toEqual([]);
  });
});

it('ends its installers on Ctrl-C, but lets dpkg finish, and the next run goes on', async () => {
  standIn(
    'apt-get',
    `case $* in update*) ;; *--download-only) touch ${at('hold-apt-get')} ;; *) touch ${at('dpkg-done')} ;; esac`,
  );
  files.write({ 'hold-micromamba': '', 'hold-npm': '' });
  const start = run('start');
  const ended = start.catch((error) => error);
  await eventually(() => expect(fullCalls()).toHaveLength(5));
  start.kill('SIGINT');
  const isAlive = (name) => existsSync(`/proc/${readFileSync(at(`pid-${name}`), 'utf8').trim()}`);
  await eventually(() => expect(['micromamba', 'npm', 'apt-get'].filter(isAlive)).toEqual(['apt-get']));
  rmSync(at('hold-apt-get'));

  const { signal, stdout, stderr } = await ended;
  expect([signal, stdout, existsSync(at('dpkg-done'))]).toEqual(['SIGINT', '', true]);
  expect(stderr).toMatch(/\nInterrupted. Run the command again to finish installing.$/);

  standIn('apt-get');
  for (const name of ['micromamba', 'npm']) rmSync(at(`hold-${name}`));
  expect((await run('start')).stdout).toBe('up');
  expect([verbsOf('micromamba'), verbsOf('npm')]).toEqual([
    ['install', 'install'],
    ['ci', 'ci'],
  ]);
});

it("only adds to a running cluster's toolchain, and updates it once the cluster has stopped", async () => {
  await run('build');
  files.write({ 'environment.yml': repinned });
  const keeper = execa(at('.local/toolchain/bin/node'), ['-c', 'read -r _', '/keeper-main.ts'], { reject: false });
  try {
    expect((await run('test')).stderr).toContain('the update of opa waits until it is stopped');
  } finally {
    keeper.stdin.end();
    await keeper;
  }
  expect(callsOf('micromamba').at(-1)).toContain('--freeze-installed');
  expect(callsOf('micromamba').at(-1)).not.toMatch(/ (opa|nodejs)=/);

  await run('build');
  expect(callsOf('micromamba').at(-1)).toMatch(/conda-forge nodejs=.* opa=99 /);
});

it('stops an installer that has ended in the same moment as the one that failed', async () => {
  files.write({
    'both.mjs': `
      import { spawn } from 'node:child_process';
      import { runInstaller } from './tools/bootstrap/programs.mjs';
      const stop = new AbortController();
      spawn('/bin/sh', ['-c', 'exit 3']).once('exit', () => stop.abort());
      const ended = runInstaller('/bin/sh', ['-c', ':'], {}, { signal: stop.signal });
      // Both end while Node is not looking.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
      await ended.catch((error) => console.log(error.name));`,
  });
  expect(await execa(process.execPath, [at('both.mjs')])).toMatchObject({ stdout: 'AbortError', stderr: '' });
});

it('never installs through a link to another toolchain', async () => {
  files.write({ 'shared/conda-meta/history': '', '.local/install.lock': '' });
  symlinkSync(at('shared'), at('.local/toolchain'));
  await expect(run('build')).rejects.toThrow('lacks nodejs, opa, and is a link');
  expect(fullCalls()).toEqual([]);
});

it('stops with what is installed, however old', async () => {
  expect([(await run('stop')).stderr, fullCalls()]).toEqual(['Nothing is running.', []]);
  await run('build');
  files.write({ '.local/cluster/keeper.pid': '', 'package-lock.json': '{ }' });
  files.write({ 'environment.yml': environment.replace(/nodejs=\S+/, 'nodejs=99') });
  expect((await run('stop')).stdout).toBe('down');
  expect(fullCalls()).toHaveLength(2);
});

it('switches off the daemons of the Debian packages that it installs, and no others', async () => {
  files.write({ 'units/prometheus.service': '' });
  await execa('/bin/sh', ['-c', installScript(['bind9', 'runc', 'prometheus'], at('units'))], {
    env: { PATH: at('bin') },
  });
  expect(fullCalls()).toEqual([
    expect.stringMatching(/^apt-get install /),
    'service named stop',
    'systemctl disable named',
  ]);
});
