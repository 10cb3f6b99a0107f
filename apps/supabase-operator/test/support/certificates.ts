import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '@trimtab/testbed';

/** A new private CA, and the certificate and key of a server of this name that it has signed. */
export function privateCa(serverName: string) {
  const folder = tempFolder('ca');
  const request = (name: string, options = '') => {
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
    const args = `req -x509 ${key} -out ${name}.crt -subj /CN=${name}-${randomUUID()} ${options}`.trim().split(' ');
    execFileSync('openssl', args, { cwd: folder.path, stdio: 'pipe' });
  };
  request('ca');
  request(
    'server',
    `-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:${serverName}`,
  );
  const read = (name: string) => readFileSync(join(folder.path, name), 'utf8');
  const files = { ca: read('ca.crt'), cert: read('server.crt'), key: read('server.key') };
  folder.remove();
  return files;
}
