import { argon2, randomBytes, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';

const derive = promisify(argon2);
const cost = { memory: 65_536, passes: 3, parallelism: 2 };
const phcString = /^\$argon2id\$v=19\$m=(\d+),t=(\d+),p=(\d+)\$([A-Za-z0-9+/]{11,})\$([A-Za-z0-9+/]{22,})$/;

function format(salt: Buffer, digest: Buffer): string {
  const encoded = [salt, digest].map((bytes) => bytes.toString('base64').replace(/=+$/, ''));
  return `$argon2id$v=19$m=${cost.memory},t=${cost.passes},p=${cost.parallelism}$${encoded.join('$')}`;
}

/** No password matches it. Checking one against it takes as long as for a user who exists. */
export const decoyHash: string = format(Buffer.alloc(16), Buffer.alloc(32));

/** An Argon2id PHC string, as SupaControl stores it. */
export async function hashPassword(password: string): Promise<string> {
  const nonce = randomBytes(16);
  return format(nonce, await derive('argon2id', { ...cost, message: password, nonce, tagLength: 32 }));
}

/** False too for a hash in any other format, which is a way to lock an account. */
export async function isPassword(password: string, hash: string): Promise<boolean> {
  const [, memory, passes, parallelism, salt, digest] = phcString.exec(hash) ?? [];
  if (salt === undefined || digest === undefined) return false;
  const expected = Buffer.from(digest, 'base64');
  const actual = await derive('argon2id', {
    message: password,
    nonce: Buffer.from(salt, 'base64'),
    memory: Number(memory),
    passes: Number(passes),
    parallelism: Number(parallelism),
    tagLength: expected.length,
  });
  return timingSafeEqual(actual, expected);
}
