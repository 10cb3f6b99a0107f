import { existsSync, globSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

interface Request {
  suite: string;
  packages: readonly string[];
  /** Also unpack all that they depend on. */
  withDependencies?: boolean;
}

async function debianMirror(): Promise<string> {
  if (process.env.TRIMTAB_DEBIAN_MIRROR) return process.env.TRIMTAB_DEBIAN_MIRROR;
  const sources = ['indextargets', '--format', '$(REPO_URI)', 'Origin: Debian', 'Label: Debian'];
  const [mirror] = (await execa('apt-get', sources)).stdout.split('\n');
  if (!mirror) throw new Error('apt knows no Debian mirror on this machine, and TRIMTAB_DEBIAN_MIRROR is not set');
  return mirror;
}

/** Unpacks packages, and returns their root. apt gets package lists of its own, so it installs and changes nothing. */
export async function unpackPackages({ suite, packages, withDependencies }: Request, work: string): Promise<string> {
  const keyring = '/usr/share/keyrings/debian-archive-keyring.gpg';
  writeFileSync(join(work, 'sources.list'), `deb [signed-by=${keyring}] ${await debianMirror()} ${suite} main\n`);
  writeFileSync(join(work, 'status'), '');
  for (const folder of ['lists', 'archives']) mkdirSync(join(work, folder, 'partial'), { recursive: true });
  const options = Object.entries({
    'Dir::Etc::SourceList': join(work, 'sources.list'),
    'Dir::Etc::SourceParts': '-',
    'Dir::State::Lists': join(work, 'lists'),
    'Dir::State::Status': join(work, 'status'),
    'Dir::Cache': work,
    'Dir::Cache::Archives': join(work, 'archives'),
    'Acquire::Languages': 'none',
    'Acquire::Retries': '0',
    'APT::Update::Error-Mode': 'any',
    // apt's own user cannot reach the cache.
    'APT::Sandbox::User': 'root',
  }).map(([name, value]) => `--option=${name}=${value}`);
  const inWork = execa({ cwd: work, timeout: 300_000 });
  const download = withDependencies ? ['install', '--download-only', '--yes', '--no-install-recommends'] : ['download'];
  await inWork`apt-get -qq ${options} update`;
  await inWork`apt-get -qq ${options} ${download} ${packages}`;
  for (const archive of globSync(['*.deb', 'archives/*.deb'], { cwd: work }))
    await inWork`dpkg --extract ${archive} root`;
  return join(work, 'root');
}

/** A folder of the cache that is made once. `make` gets a scratch folder, so a failure leaves nothing that looks finished. */
export async function cachedFolder(
  cache: string,
  name: string,
  make: (work: string) => Promise<string>,
): Promise<string> {
  const folder = join(cache, name);
  if (existsSync(folder)) return folder;
  const work = mkdtempSync(join(cache, 'work', 'debian-'));
  try {
    renameSync(await make(work), folder);
    return folder;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

/** The first line of what a failed program said. */
export function causeOf(error: unknown): string {
  const { stderr, message } = error as Error & { stderr?: string };
  return (stderr || message).split('\n')[0] ?? '';
}
