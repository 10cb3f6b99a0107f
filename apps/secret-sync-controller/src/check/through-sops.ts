import { execa } from 'execa';
import type { FileReader, Format } from '../files/read-file.ts';
import { SopsError } from '../sops/sops-error.ts';

function storedAs(bytes: Buffer, format: Format): string {
  const text = bytes.toString();
  if (/^sops_mac=/m.test(text)) return 'dotenv';
  if (/^\[sops\]/m.test(text)) return 'ini';
  if (!text.trimStart().startsWith('{')) return 'yaml';
  return format !== 'json' && /^\s*\{\s*"data":\s*"[^"]*",\s*"sops"/.test(text) ? 'binary' : 'json';
}

/** Has the user's own `sops`, with their cloud logins, open the files that no private key does. */
export function throughSops(read: FileReader, env: NodeJS.ProcessEnv): FileReader {
  return async (file, bytes, format) => {
    const reading = await read(file, bytes, format);
    if (!(reading.error instanceof SopsError) || reading.error.reason === 'corrupted_file') return reading;
    const type = storedAs(bytes, format);
    const { stdout, failed, code } = await execa('sops', ['decrypt', `--input-type=${type}`, `--output-type=${type}`], {
      ...{ input: bytes, encoding: 'buffer', stripFinalNewline: false, reject: false, stderr: 'ignore' },
      env: { ...env, SOPS_DISABLE_VERSION_CHECK: '1' },
    });
    if (code === 'ENOENT') throw new Error('--kms needs the program sops');
    if (failed)
      return {
        ...reading,
        error: new SopsError('wrong_key', 'cannot be decrypted; run "sops decrypt" on it to see why'),
      };
    return read(file, Buffer.from(stdout), format);
  };
}
