// Real git behind HTTPS and SSH, on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { loopbackCertificate, tempFolder } from '@trimtab/testbed';
import { execa } from 'execa';
import ssh2 from 'ssh2';
import { listen } from './server.ts';

export const password = 'git-password-5c1f';

export async function startGit() {
  const folder = tempFolder('git');
  const env = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_PROTOCOL: 'version=2' };
  const tls = loopbackCertificate();

  async function sshKey(name) {
    await execa({ cwd: folder.path })`ssh-keygen -q -t ed25519 -N ${''} -f ${name}`;
    const [text, publicText] = [name, `${name}.pub`].map((file) => readFileSync(join(folder.path, file), 'utf8'));
    return { text, publicText };
  }
  const [host, user] = await Promise.all([sshKey('host'), sshKey('user')]);

  /** Repositories whose name starts with `public` need no password. */
  async function serveHttps(request, response) {
    const [, name, service] = request.url.split('/');
    const [, given] = atob(request.headers.authorization?.slice(6) ?? '').split(':');
    if (!name.startsWith('public') && given !== password)
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const body = await buffer(request);
    const input = request.headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body;
    const args = [
      'upload-pack',
      '--stateless-rpc',
      ...(service === 'info' ? ['--advertise-refs'] : []),
      name.replace('.git', ''),
    ];
    const { stdout } = await execa('git', args, {
      cwd: folder.path,
      env,
      input,
      encoding: 'buffer',
      stripFinalNewline: false,
      reject: false,
    });
    response
      .writeHead(200, {
        'content-type': `application/x-git-upload-pack-${service === 'info' ? 'advertisement' : 'result'}`,
      })
      .end(stdout);
  }
  const https = await listen((request, response) => void serveHttps(request, response), tls);

  const userKey = ssh2.utils.parseKey(user.publicText).getPublicSSH();
  const clients = [];
  const ssh = new ssh2.Server({ hostKeys: [host.text] }, (client) => {
    clients.push(client.on('error', () => undefined));
    client.on('authentication', (attempt) =>
      attempt.key?.data.equals(userKey) ? attempt.accept() : attempt.reject(['publickey']),
    );
    client.on('session', (open) =>
      open().on('exec', (accept, _reject, { command }) => {
        const channel = accept();
        const git = spawn('git', ['upload-pack', /'\/(.*)'/.exec(command)[1]], {
          cwd: folder.path,
          env: { ...process.env, ...env },
        });
        channel.pipe(git.stdin).on('error', () => undefined);
        git.stdout.pipe(channel, { end: false });
        git.on('error', () => channel.end());
        git.on('close', (code) => (channel.exit(code), channel.end()));
      }),
    );
  });
  await once(ssh.listen(0, '127.0.0.1'), 'listening');
  const { port } = ssh.address();

  return {
    httpsUrl: https.url,
    sshUrl: `ssh://git@127.0.0.1:${port}`,
    certificate: tls.cert,
    knownHosts: `[127.0.0.1]:${port} ${host.publicText}`,
    wrongKnownHosts: `[127.0.0.1]:${port} ${user.publicText}`,
    userKey: user.text,
    /** Returns the commit's id. */
    async commit(repository, files, links = {}) {
      folder.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [`${repository}/${path}`, text])));
      for (const [path, target] of Object.entries(links)) symlinkSync(target, join(folder.path, repository, path));
      const git = execa({ cwd: join(folder.path, repository), env });
      await git`git init --quiet`;
      await git`git add .`;
      await git`git -c user.name=test -c user.email=test@example.test commit --quiet -m test`;
      return (await git`git rev-parse HEAD`).stdout;
    },
    stop: () => (https.stop(), ssh.close(), clients.forEach((client) => client.end()), folder.remove()),
  };
}
