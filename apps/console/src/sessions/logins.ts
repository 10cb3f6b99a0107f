// The ways to sign in. Each ends with the API server saying who the user is.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { UnauthorizedException } from '@nestjs/common';
import type { LoginMethod } from '@trimtab/console-core';
import { hasCode, KubeClient } from '@trimtab/reconcile-kit';
import type { FastifyReply } from 'fastify';
import type { Settings } from '../settings.ts';
import { OpenIdProvider } from './openid-provider.ts';
import { randomId, Sessions } from './sessions.ts';

/** The field manager of the console's writes, and its user agent in the audit log. */
const name = 'trimtab-console';

async function userOf(client: KubeClient): Promise<string> {
  const { status } = await client.json<{ status: { userInfo: { username: string } } }>({
    method: 'POST',
    path: '/apis/authentication.k8s.io/v1/selfsubjectreviews',
    body: { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' },
  });
  return status.userInfo.username;
}

export class Logins {
  readonly settings: Settings;
  readonly sessions: Sessions;
  readonly methods: LoginMethod[];
  readonly provider: OpenIdProvider | undefined;
  readonly #ca: string | undefined;
  #link: { code: string; client: KubeClient } | undefined;

  constructor(settings: Settings) {
    const { KUBERNETES_URL, KUBERNETES_CA_FILE, KUBECONFIG: kubeconfig, OIDC_ISSUER, TOKEN_LOGIN } = settings;
    this.settings = settings;
    this.sessions = new Sessions(settings);
    this.provider = OIDC_ISSUER ? new OpenIdProvider(OIDC_ISSUER, settings) : undefined;
    this.#ca = KUBERNETES_CA_FILE && readFileSync(KUBERNETES_CA_FILE, 'utf8');
    this.#link = KUBERNETES_URL ? undefined : { code: randomId(), client: KubeClient.connect({ name, kubeconfig }) };
    const offered = {
      link: !KUBERNETES_URL,
      oidc: Boolean(OIDC_ISSUER),
      token: Boolean(KUBERNETES_URL) && TOKEN_LOGIN,
    };
    this.methods = (['link', 'oidc', 'token'] as const).filter((method) => offered[method]);
  }

  /** Unset once it is used, and where users sign in. */
  get linkCode(): string | undefined {
    return this.#link?.code;
  }

  async withLink(reply: FastifyReply, code: string): Promise<void> {
    const link = this.#link;
    // Digests are compared, so that the time of a comparison tells nothing of the code.
    if (!link || hash('sha256', code) !== hash('sha256', link.code))
      throw new UnauthorizedException('This link has been used, or is not the one that the command printed.');
    this.#link = undefined;
    try {
      this.sessions.start(reply, await userOf(link.client), link.client);
    } catch (error) {
      // The cluster may be away for a moment, and the link has let nobody in.
      this.#link = link;
      throw error;
    }
  }

  /** `refusal` is the message for a token that the API server does not take. */
  async withToken(reply: FastifyReply, token: () => Promise<string>, refusal: string): Promise<void> {
    const client = KubeClient.withToken({ name, server: this.settings.KUBERNETES_URL ?? '', ca: this.#ca, token });
    try {
      this.sessions.start(reply, await userOf(client), client);
    } catch (error) {
      await client.close();
      throw hasCode(error, 401) ? new UnauthorizedException(refusal) : error;
    }
  }
}
