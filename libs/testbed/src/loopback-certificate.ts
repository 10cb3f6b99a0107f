import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '@trimtab/test-kit/servers';

/** A key and a certificate, as PEM. The certificate is its own authority. `names` is its subjectAltName. */
export function loopbackCertificate(names = 'IP:127.0.0.1,IP:127.0.0.2'): { key: string; cert: string } {
  const folder = tempFolder('tls');
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test';
  execFileSync('openssl', [...request.split(' '), '-addext', `subjectAltName=${names}`], {
    cwd: folder.path,
    stdio: 'ignore',
  });
  const read = (name: string): string => readFileSync(join(folder.path, name), 'utf8');
  const pair = { key: read('key'), cert: read('cert') };
  folder.remove();
  return pair;
}
