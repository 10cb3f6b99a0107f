import { hash, timingSafeEqual } from 'node:crypto';
import {
  Inject,
  Injectable,
  NotFoundException,
  UnauthorizedException,
  type CanActivate,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { bearerToken } from '@trimtab/http-api';
import type { FastifyRequest } from 'fastify';
import type { Settings } from '../settings.ts';

export const settingsToken = Symbol('settings');

/** The settings that may hold a route's token. The first that is set counts, and with none the route is off. */
export const TokenIn = Reflector.createDecorator<('AUDIT_TOKEN' | 'WEBHOOK_TOKEN')[]>();

const digest = (token: string): Buffer => hash('sha256', token, 'buffer');

@Injectable()
export class TokenGuard implements CanActivate {
  @Inject(settingsToken) private readonly settings!: Settings;
  @Inject(Reflector) private readonly reflector!: Reflector;

  canActivate(context: ExecutionContext): boolean {
    const names = this.reflector.get(TokenIn, context.getHandler());
    const expected = names.map((name) => this.settings[name]).find(Boolean);
    if (expected === undefined) throw new NotFoundException(`this route is off until ${names.join(' or ')} is set`);
    const given = bearerToken(context.switchToHttp().getRequest<FastifyRequest>());
    if (!timingSafeEqual(digest(given), digest(expected))) throw new UnauthorizedException('invalid token');
    return true;
  }
}
