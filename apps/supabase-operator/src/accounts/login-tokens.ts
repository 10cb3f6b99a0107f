import { decodeProtectedHeader, jwtVerify, SignJWT } from 'jose';
import { z } from 'zod';
import type { User } from './users.ts';

const alg = 'HS256';
const claims = z.object({ user_id: z.int32() });

/** Kubernetes signs with public keys only, so the algorithm tells its tokens from these. */
export function isLoginToken(token: string): boolean {
  try {
    return decodeProtectedHeader(token).alg === alg;
  } catch {
    return false;
  }
}

/** SupaControl's tokens: with its `JWT_SECRET`, those that it issued stay valid. */
export class LoginTokens {
  readonly #key: Uint8Array;

  constructor(secret: string) {
    this.#key = new TextEncoder().encode(secret);
  }

  issue({ id, username, role }: User): Promise<string> {
    const now = Math.floor(Date.now() / 1000);
    return new SignJWT({ user_id: id, username, role, iat: now, nbf: now, exp: now + 24 * 3600 })
      .setProtectedHeader({ alg, typ: 'JWT' })
      .sign(this.#key);
  }

  async userIdIn(token: string): Promise<number | undefined> {
    // The replica that issued it may have a clock that is ahead.
    const options = { algorithms: [alg], requiredClaims: ['exp'], clockTolerance: 30 };
    const verified = await jwtVerify(token, this.#key, options).catch(() => undefined);
    return claims.safeParse(verified?.payload).data?.user_id;
  }
}
