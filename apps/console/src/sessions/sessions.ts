// Who is signed in. Tokens stay in this process, and a browser holds only a random id, so signing out really ends access.
import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { fastifyCookie } from '@fastify/cookie';
import type { KubeClient } from '@trimtab/reconcile-kit';
import type { FastifyReply } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { Settings } from '../settings.ts';

export interface Session {
  readonly user: string;
  /** Acts as that user, and has no other credential. */
  readonly client: KubeClient;
  /** True if the credentials are those of a kubeconfig, which its owner can renew while the session lasts. */
  readonly isLocal: boolean;
  readonly ended: AbortSignal;
  readonly end: () => void;
}

const mostSessions = 10_000;
const mostSessionsOfUser = 20;
const lifetimeMs = 12 * 3_600_000;

export const randomId = (): string => randomBytes(32).toString('base64url');

export class Sessions {
  readonly #settings: Settings;
  readonly #byId = new LRUCache<string, { session: Session; ending: AbortController }>({
    max: mostSessions,
    ttlAutopurge: true,
    dispose({ session, ending }) {
      ending.abort();
      void session.client.close();
    },
  });

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  of(request: IncomingMessage): Session | undefined {
    const id = fastifyCookie.parse(request.headers.cookie ?? '')[this.cookieName('session', request)];
    return this.#byId.get(id ?? '')?.session;
  }

  /** Sets the cookie. The session takes the client over, and closes it at its end. */
  start(reply: FastifyReply, user: string, client: KubeClient): void {
    this.of(reply.request.raw)?.end();
    // Someone who signs in again and again pushes out their own sessions, and not those of others.
    const own = [...this.#byId.values()].filter(({ session }) => session.user === user);
    for (const { session } of own.slice(mostSessionsOfUser - 1)) session.end();

    const [id, ending, isLocal] = [randomId(), new AbortController(), !this.#settings.KUBERNETES_URL];
    const session = { user, client, isLocal, ended: ending.signal, end: () => void this.#byId.delete(id) };
    // A link cannot be had again without a restart, so its session lasts as long as the server.
    this.#byId.set(id, { session, ending }, { ttl: isLocal ? 0 : lifetimeMs });
    this.setCookie(reply, 'session', id, { sameSite: 'strict' });
  }

  setCookie(
    reply: FastifyReply,
    name: string,
    value: string,
    options: { sameSite: 'strict' | 'lax'; maxAge?: number },
  ): void {
    const attributes = { ...options, path: '/', httpOnly: true, secure: this.#isHttps };
    void reply.setCookie(this.cookieName(name, reply.request.raw), value, attributes);
  }

  /** With `__Host-`, no sibling host can plant the cookie. Ports share their cookies, so two consoles need two names. */
  cookieName(name: string, { socket }: IncomingMessage): string {
    return this.#isHttps ? `__Host-trimtab-${name}` : `trimtab-${name}-${socket.localPort ?? 0}`;
  }

  get #isHttps(): boolean {
    return this.#settings.PUBLIC_URL?.startsWith('https:') ?? false;
  }
}
