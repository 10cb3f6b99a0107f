import {
  applyDecorators,
  createParamDecorator,
  Inject,
  Injectable,
  SetMetadata,
  UseGuards,
  type CanActivate,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiBearerAuth } from '@nestjs/swagger';
import { bearerToken } from '@trimtab/http-api';
import { Manager } from '@trimtab/reconcile-kit';
import type { FastifyRequest } from 'fastify';
import { Callers, type Caller, type Permission } from './callers.ts';
import { Refuses } from './routes.ts';

type Request = FastifyRequest<{ Params: { name?: string } }> & { caller?: Caller };

const permissionKey = Symbol('permission');

@Injectable()
class AccessGuard implements CanActivate {
  @Inject(Callers) private readonly callers!: Callers;
  @Inject(Reflector) private readonly reflector!: Reflector;
  @Inject(Manager) private readonly manager!: Manager;

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<Request>();
    const permission = this.reflector.get<Permission | undefined>(permissionKey, context.getHandler());
    request.caller = await this.callers.identify(bearerToken(request));
    if (permission) await this.callers.authorize(request.caller, permission, request.params.name);
    // Kubernetes' audit log names only the operator, so this line is the record of who asked.
    const { id: requestId, method, url, caller } = request;
    if (method !== 'GET') this.manager.log.info({ requestId, user: caller.user.username, method, url }, 'admitted');
    return true;
  }
}

/** The route is open to any valid token. */
export function SignedIn(): MethodDecorator {
  return applyDecorators(UseGuards(AccessGuard), ApiBearerAuth(), Refuses({ 401: 'No valid token' }));
}

/** The route is open to accounts, and to Kubernetes users with this right on the instance that it names. */
export function Needs(verb: Permission['verb'], subresource?: Permission['subresource']): MethodDecorator {
  return applyDecorators(
    SignedIn(),
    SetMetadata(permissionKey, { verb, subresource }),
    Refuses({ 403: `The Kubernetes user may not ${verb} supabaseinstances${subresource ? `/${subresource}` : ''}` }),
  );
}

export const CurrentCaller: () => ParameterDecorator = createParamDecorator(
  (_data: unknown, context) => context.switchToHttp().getRequest<Request>().caller,
);
