import {
  Body,
  Controller,
  Delete,
  ForbiddenException,
  Get,
  HttpCode,
  Inject,
  Post,
  Req,
  Res,
  UseGuards,
} from '@nestjs/common';
import type { Access, SessionInfo } from '@trimtab/console-core';
import type { KubeClient } from '@trimtab/reconcile-kit';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Logins } from './logins.ts';
import { isAllowed, reachOf } from './reach.ts';
import { SignedIn, UsersClient } from './signed-in.ts';

/** As people copy it: with a line break at its end or, from a narrow terminal, inside it, or with the header's first word. */
const tokenLogin = z.object({
  token: z
    .string()
    .transform((pasted) => pasted.replace(/^\s*Bearer\s/i, '').replaceAll(/\s/g, ''))
    .pipe(
      z.string().regex(/^[!-~]{1,32768}$/, 'A token has only ASCII letters, digits and punctuation, and up to 32 KiB.'),
    ),
});

const word = z.string().max(253);
const access: z.ZodType<Access> = z.object({
  verb: z.enum(['get', 'list', 'create', 'patch', 'delete']),
  resource: word,
  namespace: word.optional(),
  name: word.optional(),
});

@Controller('api')
export class SessionController {
  readonly #logins: Logins;

  constructor(@Inject(Logins) logins: Logins) {
    this.#logins = logins;
  }

  @Get('session')
  async show(@Req() request: FastifyRequest): Promise<SessionInfo> {
    const { methods, sessions, settings } = this.#logins;
    const session = sessions.of(request.raw);
    if (session) return { methods, signedIn: await reachOf(session, settings.NAMESPACES) };
    return { methods, failure: request.cookies[sessions.cookieName('failure', request.raw)] };
  }

  @Post('session')
  @HttpCode(204)
  async signIn(
    @Body({ schema: tokenLogin }) { token }: z.infer<typeof tokenLogin>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    if (!this.#logins.methods.includes('token')) throw new ForbiddenException('This console takes no pasted token.');
    const refusal = 'The API server does not take this token. It may have expired, or be cut short.';
    await this.#logins.withToken(reply, () => Promise.resolve(token), refusal);
  }

  @Delete('session')
  @HttpCode(204)
  signOut(@Req() { raw }: FastifyRequest): void {
    this.#logins.sessions.of(raw)?.end();
  }

  @Post('access')
  @HttpCode(200)
  @UseGuards(SignedIn)
  async review(
    @UsersClient() client: KubeClient,
    @Body({ schema: access }) asked: Access,
  ): Promise<{ allowed: boolean }> {
    return { allowed: await isAllowed(client, asked) };
  }
}
