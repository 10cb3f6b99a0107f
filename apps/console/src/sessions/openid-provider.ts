import * as openid from 'openid-client';
import type { Settings } from '../settings.ts';

/** What ties the provider's answer to the browser that asked. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

type Tokens = Pick<openid.TokenEndpointResponse, 'id_token' | 'refresh_token'> & openid.TokenEndpointResponseHelpers;

/** The client asks for the token every 10 s, so this is early enough. */
const renewalSeconds = 30;

/** The authorization code flow with PKCE. Kubernetes takes the ID token as a bearer token. */
export class OpenIdProvider {
  readonly #issuer: URL;
  readonly #settings: Settings;
  readonly #callback: URL;
  #configuration: openid.Configuration | undefined;

  constructor(issuer: string, settings: Settings) {
    this.#issuer = new URL(issuer);
    this.#settings = settings;
    this.#callback = new URL('/login/callback', settings.PUBLIC_URL);
  }

  async begin(): Promise<{ url: string; challenge: Challenge }> {
    const [state, nonce, verifier] = [openid.randomState(), openid.randomNonce(), openid.randomPKCECodeVerifier()];
    const url = openid.buildAuthorizationUrl(await this.#discover(), {
      ...Object.fromEntries(new URLSearchParams(this.#settings.OIDC_PARAMETERS)),
      redirect_uri: this.#callback.href,
      scope: [...new Set(['openid', ...this.#settings.OIDC_SCOPES])].join(' '),
      code_challenge: await openid.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
    });
    return { url: url.href, challenge: { state, nonce, verifier } };
  }

  /** Takes the query of the callback. The function that it returns gives the ID token, renewed when that is due. */
  async finish(query: string, { state, nonce, verifier }: Challenge): Promise<() => Promise<string>> {
    const configuration = await this.#discover();
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const first = await openid.authorizationCodeGrant(configuration, new URL(query, this.#callback), checks);
    let [idToken, refreshToken, expiresAt] = ['', '', 0];
    const keep = (tokens: Tokens): void => {
      idToken = tokens.id_token ?? idToken;
      refreshToken = tokens.refresh_token ?? refreshToken;
      expiresAt = tokens.claims()?.exp ?? expiresAt;
    };
    keep(first);
    return async () => {
      const isDue = refreshToken !== '' && Date.now() / 1000 > expiresAt - renewalSeconds;
      // If the renewal fails, the old token serves until the API server rejects it, and that ends the session.
      if (isDue) await openid.refreshTokenGrant(configuration, refreshToken).then(keep, () => undefined);
      return idToken;
    };
  }

  /** At the first login, so that a provider that is down does not keep the console from starting. */
  async #discover(): Promise<openid.Configuration> {
    const { OIDC_CLIENT_ID: id = '', OIDC_CLIENT_SECRET: secret, OIDC_CLIENT_AUTH: method } = this.#settings;
    const withSecret = method === 'post' ? openid.ClientSecretPost : openid.ClientSecretBasic;
    const authentication = secret ? withSecret(secret) : openid.None();
    this.#configuration ??= await openid.discovery(this.#issuer, id, undefined, authentication, { timeout: 8 });
    return this.#configuration;
  }
}
