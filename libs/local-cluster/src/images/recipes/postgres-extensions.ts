import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { toolchain } from '../../programs.ts';
import { cachedFolder, causeOf, unpackPackages } from '../debian-packages.ts';
import { toolchainInImage, type Layer } from '../recipe.ts';

/** conda-forge has neither plug-in. This release of Debian builds them for the toolchain's major version of Postgres. */
const debian = { suite: 'trixie', postgres: 17, glibc: 41 };
const packages = [`postgresql-${debian.postgres}-cron`, `postgresql-${debian.postgres}-wal2json`, 'libc6'];

/** Supabase's image lets `postgres` create these, though it is no superuser. Stock Postgres does so for a trusted one. */
const openToPostgres = ['autoinc', 'bloom', 'earthdistance', 'insert_username', 'moddatetime', 'sslinfo', 'vector'];

/** The folder of the unpacked packages. Without them the image lacks only pg_cron and wal2json, so a failure is a warning. */
async function debianFiles(cache: string): Promise<string | undefined> {
  try {
    const { suite, postgres } = debian;
    return await cachedFolder(cache, `postgres-${postgres}-${suite}`, (work) =>
      unpackPackages({ suite, packages }, work),
    );
  } catch (error) {
    process.emitWarning(`The local Postgres has no pg_cron or wal2json: ${causeOf(error)}`);
    return undefined;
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
