// The logins that a browser navigates to. Each ends at a view, so that no code stays in the address bar.
import { Controller, Get, Inject, NotFoundException, Query, Req, Res } from '@nestjs/common';
import { isRecord } from '@trimtab/reconcile-kit/objects';
import { messageOf } from '@trimtab/reconcile-kit';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Logins } from './logins.ts';
import type { OpenIdProvider } from './openid-provider.ts';

const text = z.string().catch('');

/** A path of this site. Browsers take `//host` and `/\host` for another. */
const ownPath = z
  .string()
  .max(2000)
  .regex(/^\/(?![/\\])[!-~]*$/, 'must be a path')
  .catch('/');

const pendingLogin = z.object({ state: z.string(), nonce: z.string(), verifier: z.string(), next: ownPath });

/** A provider's own words are in the fields of OAuth, and a failure to reach it is in the cause. */
function explain(error: unknown): string {
  const { error: code, error_description: description, cause } = isRecord(error) ? error : {};
  const details = [code, description, cause instanceof Error && cause.message].filter(
    (each) => typeof each === 'string',
  );
  return [messageOf(error), ...details].join(': ').slice(0, 500);
}

@Controller('login')
export class LoginController {
  readonly #logins: Logins;

  constructor(@Inject(Logins) logins: Logins) {
    this.#logins = logins;
  }

  @Get()
  async link(@Query('code', { schema: text }) code: string, @Res() reply: FastifyReply): Promise<void> {
    await this.#redirect(reply, async () => {
      // Its owner may well click the link a second time.
      if (!this.#logins.sessions.of(reply.request.raw)) await this.#logins.withLink(reply, code);
      return '/';
    });
  }

  @Get('oidc')
  async begin(@Query('next', { schema: ownPath }) next: string, @Res() reply: FastifyReply): Promise<void> {
    const provider = this.#provider;
    await this.#redirect(reply, async () => {
      const { url, challenge } = await provider.begin();
      // Lax, since the browser comes back from the provider's site.
      const pending = new URLSearchParams({ ...challenge, next }).toString();
      this.#logins.sessions.setCookie(reply, 'login', pending, { sameSite: 'lax', maxAge: 600 });
      return url;
    });
  }

  @Get('callback')
  async finish(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const [provider, { sessions }] = [this.#provider, this.#logins];
    await this.#redirect(reply, async () => {
      const cookie = new URLSearchParams(request.cookies[sessions.cookieName('login', request.raw)]);
      const { data: pending } = pendingLogin.safeParse(Object.fromEntries(cookie));
      if (!pending) throw new Error('This login was not begun in this browser, or took over ten minutes.');
      sessions.setCookie(reply, 'login', '', { sameSite: 'lax', maxAge: 0 });
      const token = await provider.finish(request.url.replace(/^[^?]*/, ''), pending);
      const refusal =
        "The API server does not take this provider's tokens. It must trust the issuer and the client id.";
      await this.#logins.withToken(reply, token, refusal);
      return pending.next;
    });
  }

  get #provider(): OpenIdProvider {
    if (!this.#logins.provider) throw new NotFoundException('This console has no OpenID Connect login.');
    return this.#logins.provider;
  }

  /** The cause of a failure travels in a cookie. In the URL, any site could put words on the console's own page. */
  async #redirect(reply: FastifyReply, attempt: () => Promise<string>): Promise<void> {
    const location = await attempt().catch((error: unknown) => {
      this.#logins.sessions.setCookie(reply, 'failure', explain(error), { sameSite: 'strict', maxAge: 30 });
      return '/';
    });
    await reply.redirect(location, 303);
  }
}
