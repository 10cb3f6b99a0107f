import type { KubeObject, SecretData, SecretReader } from '@trimtab/reconcile-kit';
import type { ConfigRun } from '../api/config.ts';

export const argoSecretType = 'argocd.argoproj.io/secret-type';

/** Finds Argo CD's repository credentials by their label. It checks no rights. */
export class ArgoSecrets {
  readonly #secrets: SecretReader;
  readonly #namespace: string;
  readonly #ofType: (type: string) => KubeObject[];

  constructor(secrets: SecretReader, namespace: string) {
    this.#secrets = secrets;
    this.#namespace = namespace;
    this.#ofType = secrets.informer.index(({ metadata }) => {
      const type = metadata.namespace === namespace ? metadata.labels?.[argoSecretType] : undefined;
      return type === undefined ? [] : [type];
    });
  }

  /** In the order of their names. */
  async ofType(run: ConfigRun, type: 'repository' | 'repo-creds'): Promise<SecretData[]> {
    const names = this.#ofType(type).map(({ metadata }) => metadata.name);
    const secrets = await Promise.all(names.sort().map((name) => this.#secrets.find(run, this.#namespace, name)));
    return secrets.filter((secret) => secret !== undefined);
  }
}
