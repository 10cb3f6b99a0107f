import { hash } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { ownFile } from '../../programs.ts';
import { changeCache } from '../blob-store.ts';
import { cachedFolder, causeOf, unpackPackages } from '../debian-packages.ts';
import type { ImageRecipe } from '../recipe.ts';
import { shellLayer } from './busybox.ts';

/** conda-forge has neither program, and the pgBackRest of older suites refuses an S3 endpoint without TLS. */
const request = { suite: 'forky', packages: ['patroni', 'pgbackrest', 'ca-certificates'], withDependencies: true };

/** Patroni speaks to Kubernetes through urllib3, so it needs none of its stores' clients. */
const modules = '{patroni,psycopg2,yaml,urllib3,click,prettytable,wcwidth,dateutil,psutil,ydiff.py,six.py}';
const unused = [
  'lib/python3.*/{test,pydoc_data,unittest,_pyrepl,venv,sqlite3,dbm,curses,sitecustomize.py,config-*}',
  'lib/python3.*/lib-dynload/{_test*,_xx*,xx*,_ctypes_test*,_codecs_*,_curses*,_dbm*,_sqlite3*,readline*}',
  'lib/python3/dist-packages/psutil/tests',
];
const launcher = ownFile('images/recipes/database-tools-launcher.sh');

function copy(pattern: string, folder: string): void {
  for (const path of fs.globSync(pattern)) {
    fs.cpSync(path, join(folder, basename(path)), { recursive: true, dereference: true, filter: fs.existsSync });
  }
}

async function copyLibraries(root: string, tools: string): Promise<void> {
  const [libraries = ''] = fs.globSync(join(root, 'usr/lib/*-linux-gnu'));
  const [loader = ''] = fs.globSync(join(libraries, 'ld-linux*'));
  // The C library opens libgcc only when a thread ends, so no program lists it.
  const needed = new Set([join(libraries, 'libgcc_s.so.1')]);
  for (const program of fs.globSync(['libexec/*', 'lib/**/*.so'], { cwd: tools })) {
    const { stdout } =
      await execa`${loader} --inhibit-cache --library-path ${libraries} --list ${join(tools, program)}`;
    for (const [, path = ''] of stdout.matchAll(/ => (.*) \(0x/g)) needed.add(path);
  }
  for (const path of needed) if (path !== loader) fs.copyFileSync(path, join(tools, 'lib', basename(path)));
  fs.copyFileSync(loader, join(tools, 'lib/ld.so'));
}

/** Byte code in place of the sources: the folder is read-only in a pod, where every start would compile them again. */
async function compileSources(tools: string): Promise<void> {
  const options = ['-q', '-b', '--invalidation-mode=unchecked-hash', '-s', tools];
  await execa(join(tools, 'bin/python3'), ['-m', 'compileall', ...options, join(tools, 'lib')]);
  for (const source of fs.globSync(join(tools, 'lib/**/*.py'))) fs.rmSync(source);
}

async function assemble(work: string): Promise<string> {
  const root = await unpackPackages(request, work).catch((error: unknown) => {
    throw new Error(`Patroni and pgBackRest could not be downloaded from Debian's suite ${request.suite}: ${causeOf(error)}
No project's database starts without them. Check the network, or name a Debian mirror in TRIMTAB_DEBIAN_MIRROR.`);
  });
  const [result, tools] = [join(work, 'result'), join(work, 'result/tools')];
  copy(join(root, 'usr/bin/{python3,pgbackrest}'), join(tools, 'libexec'));
  copy(join(root, 'usr/lib/python3.*'), join(tools, 'lib'));
  copy(join(root, 'usr/lib/python3/dist-packages', modules), join(tools, 'lib/python3/dist-packages'));
  for (const path of fs.globSync(unused, { cwd: tools })) fs.rmSync(join(tools, path), { recursive: true });
  await copyLibraries(root, tools);
  fs.mkdirSync(join(tools, 'bin'));
  for (const name of ['python3', 'patroni', 'patronictl', 'pgbackrest']) {
    fs.writeFileSync(join(tools, 'bin', name), fs.readFileSync(launcher), { mode: 0o755 });
  }
  // The repository server checks a bucket's certificate against these.
  const authorities = fs.globSync(join(root, 'usr/share/ca-certificates/mozilla/*.crt')).sort();
  fs.mkdirSync(join(tools, 'share'));
  fs.writeFileSync(
    join(tools, 'share/ca-certificates.crt'),
    authorities.map((file) => fs.readFileSync(file, 'utf8')).join('\n'),
  );
  await compileSources(tools);
  for (const notice of fs.globSync('*/copyright', { cwd: join(root, 'usr/share/doc') })) {
    fs.cpSync(join(root, 'usr/share/doc', notice), join(result, 'doc', notice), { dereference: true });
  }
  return result;
}

function assembled(cache: string): Promise<string> {
  const inputs = JSON.stringify([request, modules, unused, fs.readFileSync(launcher, 'utf8')]);
  return cachedFolder(cache, `database-tools-${hash('sha256', inputs).slice(0, 12)}`, assemble);
}

/** The folder whose `bin` has `patroni`, `patronictl`, `pgbackrest` and `python3`. They run wherever it is copied to. */
export async function databaseToolsFolder(cache: string): Promise<string> {
  return join(await changeCache(cache, () => assembled(cache)), 'tools');
}

/** An init container copies /opt/database-tools from this into a pod of any image that has /bin/sh. */
export const databaseToolsImage: ImageRecipe = {
  // The image sets name this tag. A published tag never changes, so other contents need a new one.
  names: ['localhost/trimtab/database-tools:1'],
  layers: [
    shellLayer,
    async (cache) => {
      const folder = await assembled(cache);
      return { copies: { '/opt/database-tools': join(folder, 'tools'), '/usr/share/doc': join(folder, 'doc') } };
    },
  ],
  user: '65532:65532',
};
