import { ForbiddenException, Inject, Injectable, Optional, UnauthorizedException } from '@nestjs/common';
import { kinds, Manager, type ObjectOf } from '@trimtab/reconcile-kit';
import { Accounts } from '../accounts/accounts.ts';
import { apiKeyPrefix } from '../accounts/api-keys.ts';
import { isLoginToken } from '../accounts/login-tokens.ts';
import type { User } from '../accounts/users.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { concurrencyLimit } from './concurrency-limit.ts';

type KubernetesUser = NonNullable<NonNullable<ObjectOf<typeof kinds.TokenReview>['status']>['user']>;
export type Caller = { type: 'account'; user: User } | { type: 'kubernetes'; user: KubernetesUser };

/** What Kubernetes' RBAC is asked about `supabaseinstances`. */
export interface Permission {
  verb: 'list' | 'get' | 'create' | 'patch' | 'delete';
  subresource?: 'log';
}

/** Who a token stands for, and what they may do. Nothing is cached, so a revocation holds from the next request. */
@Injectable()
export class Callers {
  @Inject(Manager) private readonly manager!: Manager;
  @Optional() @Inject(Accounts) private readonly accounts?: Accounts;
  /** Reviews share the reconcilers' connections, and must leave them most. */
  readonly #reviews = concurrencyLimit('requests', { running: 16, waiting: 1000 });

  async identify(token: string): Promise<Caller> {
    if (token.startsWith(apiKeyPrefix))
      return this.#account(await this.accounts?.apiKeys.use(token), 'invalid API key');
    if (this.accounts && isLoginToken(token)) {
      return this.#account(await this.accounts.loginTokens.userIdIn(token), 'invalid JWT token');
    }
    const review = { metadata: { name: '' }, spec: { token } };
    const { status } = await this.#reviews(() => this.manager.client.create(kinds.TokenReview, review));
    if (!status?.authenticated || !status.user) throw new UnauthorizedException('invalid JWT token');
    return { type: 'kubernetes', user: status.user };
  }

  /** As in SupaControl, every account controls every instance. */
  async authorize(caller: Caller, { verb, subresource }: Permission, name: string | undefined): Promise<void> {
    if (caller.type === 'account') return;
    const { username = '', uid, groups, extra } = caller.user;
    const { group, version, plural: resource } = SupabaseInstance;
    const resourceAttributes = { group, version, resource, subresource, verb, name };
    const review = { metadata: { name: '' }, spec: { user: username, uid, groups, extra, resourceAttributes } };
    const { status } = await this.#reviews(() => this.manager.client.create(kinds.SubjectAccessReview, review));
    if (status?.allowed) return;
    const object = subresource ? `${resource}/${subresource}` : resource;
    throw new ForbiddenException(`${username} may not ${verb} ${object} in API group ${group}`);
  }

  async #account(id: number | undefined, refusal: string): Promise<Caller> {
    if (id === undefined) throw new UnauthorizedException(refusal);
    const user = await this.accounts?.users.find(id);
    if (!user) throw new UnauthorizedException('user not found');
    return { type: 'account', user };
  }
}
