import {
  hasCode,
  kinds,
  objectPath,
  stalled,
  type KubeClient,
  type ObjectRef,
  type Outcome,
  type SecretData,
  type SecretReader,
} from '@trimtab/reconcile-kit';
import type { ConfigRun } from '../api/config.ts';

export interface ControllerAccess {
  readonly namespace: string;
  readonly trustedNamespaces: readonly string[];
  readonly secrets: SecretReader;
  /** Outlives a run, as the connections that mint tokens do. */
  readonly client: KubeClient;
}

export type TokenSource = () => Promise<string>;

const tokenSeconds = 600;

/** All that a config may use. It acts as its own namespace, and as more only if the administrator trusts that. */
export class Tenant {
  readonly namespace: string;
  readonly trusted: boolean;
  readonly #access: ControllerAccess;
  readonly #run: ConfigRun;

  constructor(access: ControllerAccess, namespace: string, run: ConfigRun) {
    this.namespace = namespace;
    this.trusted = access.trustedNamespaces.some((name) => name === '*' || name === namespace);
    this.#access = access;
    this.#run = run;
  }

  refusal(action: string): string {
    return `${action} needs the namespace ${this.namespace} in the controller's setting TRUSTED_NAMESPACES`;
  }

  /** For an action that only a trusted namespace may take. */
  forbid(action: string): Outcome {
    return stalled('Forbidden', this.refusal(action));
  }

  /** An optional Secret of the config's own namespace. */
  findSecret(name: string): Promise<SecretData | undefined> {
    return this.#access.secrets.find(this.#run, this.namespace, name);
  }

  async secret({ name, namespace = this.namespace }: ObjectRef): Promise<SecretData | Outcome> {
    if (namespace !== this.namespace && !this.trusted) return this.forbid(`reading the Secret ${namespace}/${name}`);
    return this.#access.secrets.get(this.#run, namespace, name);
  }

  /** Tokens that are good for one audience, and so not for the API server. */
  tokens({ name }: ObjectRef, audience: string): TokenSource | Outcome {
    const { client, namespace: ours } = this.#access;
    // The controller's own ServiceAccount is among them.
    if (this.namespace === ours && !this.trusted)
      return this.forbid("acting as a ServiceAccount of the controller's namespace");
    const path = objectPath(kinds.ServiceAccount, { namespace: this.namespace, name }, 'token');
    const body = { spec: { audiences: [audience], expirationSeconds: tokenSeconds } };
    return async () => {
      try {
        return (await client.json<{ status: { token: string } }>({ method: 'POST', path, body })).status.token;
      } catch (error) {
        if (!hasCode(error, 403)) throw error;
        const advice = `acting as a ServiceAccount needs the namespace ${this.namespace} in the chart's tokenNamespaces`;
        throw new Error(advice, { cause: error });
      }
    };
  }
}
