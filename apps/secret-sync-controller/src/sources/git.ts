import { mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Archive, archiveLimits, ArchiveTooLarge, SourceError } from '@trimtab/flux-sources';
import { execa } from 'execa';
import { inScratchFolder } from '../scratch-folder.ts';

export interface GitAccess {
  /** The value of an `Authorization` header. */
  readonly authorization?: string;
  readonly sshKey?: string;
  readonly knownHosts?: string;
  readonly caBundle?: string;
  readonly clientCertificate?: string;
  readonly clientKey?: string;
  /** The variables that name the outbound proxy. */
  readonly proxyEnvironment?: Record<string, string>;
}

const timeoutMs = 120_000;
/** The repository's own attributes could otherwise leave files out of the archive, or rewrite their text. */
const plainAttributes = '* -export-ignore -export-subst -text -eol -ident -filter -working-tree-encoding\n';

/** Credentials go by environment and by private files, never by command line, and nothing of ours is inherited. */
async function environmentFor(folder: string, access: GitAccess): Promise<Record<string, string | undefined>> {
  const file = async (name: string, text: string | undefined): Promise<string | undefined> => {
    if (text !== undefined) await writeFile(join(folder, name), `${text.replaceAll('\r\n', '\n')}\n`, { mode: 0o600 });
    return text === undefined ? undefined : join(folder, name);
  };
  const config = Object.entries({
    'http.extraHeader': access.authorization && `Authorization: ${access.authorization}`,
    'http.followRedirects': access.authorization ? 'false' : undefined,
    'http.sslCAInfo': await file('ca.pem', access.caBundle),
    'http.sslCert': await file('client.pem', access.clientCertificate),
    'http.sslKey': await file('client.key', access.clientKey),
    'fetch.unpackLimit': '1',
    'maintenance.auto': 'false',
  }).filter(([, value]) => value !== undefined);
  const sshOptions = [
    'BatchMode=yes',
    'StrictHostKeyChecking=yes',
    'GlobalKnownHostsFile=/dev/null',
    'IdentitiesOnly=yes',
  ];
  return {
    PATH: process.env.PATH,
    ...access.proxyEnvironment,
    HOME: folder,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_ALLOW_PROTOCOL: 'https:ssh',
    SSH_KEY: await file('identity', access.sshKey ?? ''),
    SSH_HOSTS: await file('known_hosts', access.knownHosts ?? ''),
    GIT_SSH_COMMAND: `ssh -F /dev/null -i "$SSH_KEY" -o "UserKnownHostsFile=$SSH_HOSTS" -o ${sshOptions.join(' -o ')}`,
    GIT_CONFIG_COUNT: String(config.length),
    ...(Object.fromEntries(
      config.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ) as Record<string, string>),
  };
}

async function sizeOf(folder: string): Promise<number> {
  const sizes = (await readdir(folder)).map(async (name) => (await stat(join(folder, name))).size);
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

/** One commit's files, with no history and no working tree. */
export function fetchCommit(url: string, commit: string, access: GitAccess, limits = archiveLimits): Promise<Archive> {
  const shownUrl = url.replace(/\/\/[^/]*@/, '//');
  return inScratchFolder(async (folder) => {
    const env = await environmentFor(folder, access);
    const tooLarge = new AbortController();
    const git = async (...args: string[]): Promise<Buffer> => {
      const limit = { timeout: timeoutMs, maxBuffer: limits.packedBytes, cancelSignal: tooLarge.signal };
      const options = { ...limit, env, cwd: folder, extendEnv: false, reject: false, stdin: 'ignore' } as const;
      const result = await execa('git', args, { ...options, encoding: 'buffer', stripFinalNewline: false });
      if (!result.failed) return Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.length);
      if (result.isCanceled || result.isMaxBuffer) {
        throw new ArchiveTooLarge(limits, `${shownUrl} is larger than ${limits.packedBytes / 2 ** 20} MiB`);
      }
      const said = Buffer.from(result.stderr).toString().replaceAll(url, shownUrl).replaceAll(folder, '');
      const cause = result.timedOut
        ? 'it took too long'
        : said
            .replace(/[\s@]+/g, ' ')
            .trim()
            .slice(-400);
      throw new SourceError(
        'FetchFailed',
        `cannot fetch ${commit} from ${shownUrl}: ${cause || 'git could not be run'}`,
      );
    };

    await git('init', '--quiet', '--bare', `--object-format=${commit.length === 64 ? 'sha256' : 'sha1'}`, '.');
    await mkdir(join(folder, 'info'), { recursive: true });
    await writeFile(join(folder, 'info', 'attributes'), plainAttributes);
    // Git has no limit of its own on what it receives.
    const checkSize = async (): Promise<void> => {
      if ((await sizeOf(join(folder, 'objects', 'pack')).catch(() => 0)) > limits.packedBytes) tooLarge.abort();
    };
    const watch = setInterval(() => void checkSize(), 200);
    await git('fetch', '--quiet', '--depth=1', '--no-tags', '--', url, commit).finally(() => clearInterval(watch));
    return new Archive(await git('archive', '--format=tar.gz', commit), commit, limits);
  });
}
