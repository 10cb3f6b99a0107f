import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';

const readJson = (...path) => JSON.parse(readFileSync(join(workspaceRoot, ...path), 'utf8'));

// Source maps are half of all files, and nothing here reads them.
const leftOut = ['--exclude=./node_modules', '--exclude=*.map'];

/** An npm registry on loopback that offers what the workspace has installed, so that a real npm needs no network. */
export async function startWorkspaceRegistry() {
  const installed = Object.entries(readJson('package-lock.json').packages)
    .filter(([path, { link }]) => !link && path.includes('node_modules/') && existsSync(join(workspaceRoot, path)))
    .map(([path]) => path);

  const server = createServer((request, response) => {
    const wanted = decodeURIComponent(request.url!.slice(1));
    const archived = installed.find((path) => wanted === `${path}.tgz`);
    if (archived) {
      const options = { cwd: join(workspaceRoot, archived), buffer: false, reject: false };
      const flags = ['--create', '--hard-dereference', ...leftOut, '--transform=s,^.,package,'];
      return execa('tar', [...flags, '.'], options).stdout.pipe(response);
    }
    const versions = installed
      .filter((path) => path.endsWith(`node_modules/${wanted}`))
      .map((path) => ({ ...readJson(path, 'package.json'), dist: { tarball: `${url}/${path}.tgz` } }));
    const document = { name: wanted, versions: Object.fromEntries(versions.map((each) => [each.version, each])) };
    return response.writeHead(versions.length > 0 ? 200 : 404).end(JSON.stringify(document));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, stop: () => server[Symbol.asyncDispose]() };
}
