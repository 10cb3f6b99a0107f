import { HttpException, UnauthorizedException } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

/** A refusal that says, in `Retry-After`, when another try may succeed. */
export class RetryLater extends HttpException {
  readonly seconds: number;

  constructor(status: 429 | 503, message: string, seconds = 1) {
    super(message, status);
    this.seconds = seconds;
  }
}

export function bearerToken({ headers: { authorization } }: FastifyRequest): string {
  if (!authorization) throw new UnauthorizedException('missing authorization header');
  const [, token] = /^Bearer +(\S+)$/i.exec(authorization) ?? [];
  if (token === undefined) throw new UnauthorizedException('invalid authorization header format');
  return token;
}
