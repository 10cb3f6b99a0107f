import { createParamDecorator, Inject, Injectable, UnauthorizedException } from '@nestjs/common';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Logins } from './logins.ts';
import type { Session } from './sessions.ts';

const admitted = new WeakMap<FastifyRequest, Session>();
const requestOf = (context: ExecutionContext): FastifyRequest => context.switchToHttp().getRequest();

/** Admits only those who have a session. Guards run before a body is read. */
@Injectable()
export class SignedIn implements CanActivate {
  readonly #logins: Logins;

  constructor(@Inject(Logins) logins: Logins) {
    this.#logins = logins;
  }

  canActivate(context: ExecutionContext): boolean {
    const session = this.#logins.sessions.of(requestOf(context).raw);
    if (!session) throw new UnauthorizedException('You are not signed in.');
    admitted.set(requestOf(context), session);
    return true;
  }
}

/** The client of the user whom `SignedIn` admitted. */
export const UsersClient = createParamDecorator((_: unknown, context) => admitted.get(requestOf(context))?.client);

export const UsersName = createParamDecorator((_: unknown, context) => admitted.get(requestOf(context))?.user);
