import {
  BadRequestException,
  Body,
  ConflictException,
  Controller,
  Delete,
  ForbiddenException,
  Get,
  Header,
  Inject,
  Ip,
  NotFoundException,
  NotImplementedException,
  Optional,
  Param,
  Post,
  UnauthorizedException,
} from '@nestjs/common';
import { RetryLater } from '@trimtab/http-api';
import { Accounts } from '../accounts/accounts.ts';
import { mostKeysPerUser } from '../accounts/api-keys.ts';
import type { User } from '../accounts/users.ts';
import { CurrentCaller, SignedIn } from './access-guard.ts';
import * as bodies from './bodies.ts';
import type { Of } from './bodies.ts';
import type { Caller } from './callers.ts';
import { Answers, Refuses, underBothPrefixes } from './routes.ts';
import { concurrencyLimit } from './concurrency-limit.ts';
import { apiKeyView, userView } from './views.ts';

const noAccount = 'API keys belong to accounts, and a Kubernetes token has none';

function accountOf(caller: Caller): User {
  if (caller.type !== 'account') throw new ForbiddenException(noAccount);
  return caller.user;
}

@Controller(underBothPrefixes('auth'))
export class AuthController {
  @Optional() @Inject(Accounts) private readonly configuredAccounts?: Accounts;
  /** Checking one password takes 64 MiB. */
  readonly #logins = concurrencyLimit('logins', { running: 1, waiting: 50 });

  private get accounts(): Accounts {
    if (this.configuredAccounts) return this.configuredAccounts;
    throw new NotImplementedException('there are no accounts, as DB_HOST is not set: use a Kubernetes token');
  }

  @Post('login')
  @Header('cache-control', 'no-store')
  @Answers(200, 'Exchange a password for a token that lasts 24 hours', bodies.loginBody)
  @Refuses({ 400: 'A bad body', 401: 'Wrong credentials', 429: 'Too many attempts', 501: 'No database is configured' })
  login(
    @Body({ schema: bodies.loginRequest }) credentials: Of<typeof bodies.loginRequest>,
    @Ip() address: string,
  ): Promise<Of<typeof bodies.loginBody>> {
    const { users, loginAttempts, loginTokens } = this.accounts;
    const attempt = { username: credentials.username, address };
    return this.#logins(async () => {
      const seconds = await loginAttempts.count(attempt);
      if (seconds > 0) throw new RetryLater(429, `too many failed logins: try again in ${seconds} s`, seconds);
      const user = await users.withCredentials(credentials);
      if (!user) throw new UnauthorizedException('invalid credentials');
      await loginAttempts.forgive(attempt);
      return { token: await loginTokens.issue(user), user: userView({ type: 'account', user }) };
    });
  }

  @Get('me')
  @SignedIn()
  @Answers(200, 'Show whose token this is', bodies.userBody)
  me(@CurrentCaller() caller: Caller): Of<typeof bodies.userBody> {
    return { user: userView(caller) };
  }

  @Post('api-keys')
  @SignedIn()
  @Header('cache-control', 'no-store')
  @Answers(201, 'Issue an API key, which is shown only this once', bodies.issuedKeyBody)
  @Refuses({ 400: 'A bad body', 403: noAccount, 409: 'The user has too many keys' })
  async issueKey(
    @CurrentCaller() caller: Caller,
    @Body({ schema: bodies.apiKeyRequest }) { name, expires_at }: Of<typeof bodies.apiKeyRequest>,
  ): Promise<Of<typeof bodies.issuedKeyBody>> {
    const { id } = accountOf(caller);
    const expiresAt = expires_at && expires_at !== bodies.noTime ? new Date(expires_at) : undefined;
    if (expiresAt && expiresAt.getTime() <= Date.now()) throw new BadRequestException('expires_at is in the past');
    const issued = await this.accounts.apiKeys.issue(id, name, expiresAt);
    if (!issued) throw new ConflictException(`a user has at most ${mostKeysPerUser} API keys`);
    return { key: issued.key, api_key: apiKeyView(issued.record), message: 'Save this key: it is not shown again' };
  }

  @Get('api-keys')
  @SignedIn()
  @Answers(200, "List your API keys or, for an admin, everyone's", bodies.keyListBody)
  @Refuses({ 403: noAccount })
  async listKeys(@CurrentCaller() caller: Caller): Promise<Of<typeof bodies.keyListBody>> {
    const { id, role } = accountOf(caller);
    const keys = await this.accounts.apiKeys.list(role === 'admin' ? undefined : id);
    return { api_keys: keys.map(apiKeyView), count: keys.length };
  }

  @Delete('api-keys/:id')
  @SignedIn()
  @Answers(200, 'Revoke an API key', bodies.messageBody)
  @Refuses({ 400: 'A bad id', 403: "Another user's key", 404: 'No such key' })
  async revokeKey(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: bodies.apiKeyId }) id: number,
  ): Promise<Of<typeof bodies.messageBody>> {
    const user = accountOf(caller);
    const key = await this.accounts.apiKeys.find(id);
    if (!key) throw new NotFoundException('API key not found');
    if (key.user_id !== user.id && user.role !== 'admin')
      throw new ForbiddenException("this is another user's API key");
    await this.accounts.apiKeys.revoke(id);
    return { message: 'API key deleted' };
  }
}
