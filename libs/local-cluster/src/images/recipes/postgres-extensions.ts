import { existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { toolchain } from '../../programs.ts';
import { toolchainInImage, type Layer } from '../recipe.ts';

/** conda-forge has neither plug-in. This release of Debian builds them for the toolchain's major version of Postgres. */
const debian = { suite: 'trixie', postgres: 17, glibc: 41 };
const packages = [`postgresql-${debian.postgres}-cron`, `postgresql-${debian.postgres}-wal2json`, 'libc6'];

/** Supabase's image lets `postgres` create these, though it is no superuser. Stock Postgres does so for a trusted one. */
const openToPostgres = ['autoinc', 'bloom', 'earthdistance', 'insert_username', 'moddatetime', 'sslinfo', 'vector'];

/** Uses the machine's own Debian mirror with package lists of its own, so it installs and changes nothing. */
async function unpackPackages(work: string): Promise<string> {
  const sources = ['indextargets', '--format', '$(REPO_URI)', 'Origin: Debian', 'Label: Debian'];
  const [mirror] = (await execa('apt-get', sources)).stdout.split('\n');
  if (!mirror) throw new Error('apt knows no Debian mirror on this machine');
  const keyring = '/usr/share/keyrings/debian-archive-keyring.gpg';
  writeFileSync(join(work, 'sources.list'), `deb [signed-by=${keyring}] ${mirror} ${debian.suite} main\n`);
  writeFileSync(join(work, 'status'), '');
  mkdirSync(join(work, 'lists', 'partial'), { recursive: true });
  const options = Object.entries({
    'Dir::Etc::SourceList': join(work, 'sources.list'),
    'Dir::Etc::SourceParts': '-',
    'Dir::State::Lists': join(work, 'lists'),
    'Dir::State::Status': join(work, 'status'),
    'Dir::Cache': work,
    'Acquire::Languages': 'none',
    'Acquire::Retries': '0',
    'APT::Update::Error-Mode': 'any',
    // apt's own user cannot reach the cache.
    'APT::Sandbox::User': 'root',
  }).map(([name, value]) => `--option=${name}=${value}`);
  const inWork = execa({ cwd: work, timeout: 120_000 });
  await inWork`apt-get -qq ${options} update`;
  await inWork`apt-get -qq ${options} download ${packages}`;
  for (const archive of globSync('*.deb', { cwd: work })) await inWork`dpkg --extract ${archive} root`;
  return join(work, 'root');
}

/** The folder of the unpacked packages. Without them the image lacks only pg_cron and wal2json, so a failure is a warning. */
async function debianFiles(cache: string): Promise<string | undefined> {
  const folder = join(cache, `postgres-${debian.postgres}-${debian.suite}`);
  if (existsSync(folder)) return folder;
  const work = mkdtempSync(join(cache, 'work', 'debian-'));
  try {
    renameSync(await unpackPackages(work), folder);
    return folder;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    process.emitWarning(`The local Postgres has no pg_cron or wal2json: ${(stderr || message).split('\n')[0] ?? ''}`);
    return undefined;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function copiesInto(folder: string, pattern: string): Record<string, string> {
  return Object.fromEntries(globSync(pattern).map((file) => [join(folder, basename(file)), file]));
}

/** The plug-ins need a C library as new as their Debian's. The image has this machine's, whose programs run on a newer one too. */
function newerCLibrary(root: string): Record<string, string> {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime: string } };
  if (Number(header.glibcVersionRuntime.split('.')[1]) >= debian.glibc) return {};
  const [libraries = ''] = globSync(join(root, 'usr/lib/*-linux-gnu'));
  return {
    ...copiesInto(join('/lib', basename(libraries)), join(libraries, '*.so.*')),
    ...copiesInto(process.arch === 'x64' ? '/lib64' : '/lib', join(libraries, 'ld-linux*')),
  };
}

const extensionFolder = join(toolchainInImage, 'share/extension');

function trusted(controlFile: string): [path: string, text: string] {
  return [join(extensionFolder, basename(controlFile)), `${readFileSync(controlFile, 'utf8')}\ntrusted = true\n`];
}

/** The extensions that a typical project's migrations create. */
export async function extensionsLayer(cache: string): Promise<Layer> {
  const controlFiles = openToPostgres.map((name) => join(toolchain, 'share/extension', `${name}.control`));
  const root = await debianFiles(cache);
  if (root === undefined) return { files: Object.fromEntries(controlFiles.map(trusted)) };
  const scripts = join(root, `usr/share/postgresql/${debian.postgres}/extension`);
  return {
    copies: {
      ...copiesInto(join(toolchainInImage, 'lib'), join(root, `usr/lib/postgresql/${debian.postgres}/lib/*.so`)),
      ...copiesInto(extensionFolder, join(scripts, '*.sql')),
      ...newerCLibrary(root),
    },
    files: {
      ...Object.fromEntries([...controlFiles, join(scripts, 'pg_cron.control')].map(trusted)),
      '/etc/postgresql-custom/conf.d/pg_cron.conf': "shared_preload_libraries = 'pg_stat_statements, pg_cron'\n",
    },
  };
}
