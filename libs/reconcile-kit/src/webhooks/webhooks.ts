import type { KubeClient } from '../client/client.ts';
import type { Manager } from '../manager.ts';
import { kinds } from '../resources/built-in.ts';
import type { Crd } from '../resources/crd.ts';
import { qualifiedPlural, type Kind } from '../resources/kind.ts';
import type { KubeObject } from '../resources/objects.ts';
import type { AnyVersions } from '../versions/define-versions.ts';
import { Migration } from '../versions/migration.ts';
import { Address, type WebhookAddress } from './address.ts';
import { admissionRoute, type AdmissionWebhook } from './admission-review.ts';
import { configurationKinds, configurationTarget, crdTarget } from './ca-targets.ts';
import { CertificateKeeper } from './certificate-keeper.ts';
import { conversionAdmission } from './conversion-admission.ts';
import { conversionRoute } from './conversion-review.ts';
import type { AdmissionHooks } from './hooks.ts';
import {
  admissionPath,
  conversionPath,
  toConfiguration,
  toVersionedCrd,
  type WebhookConfiguration,
} from './manifests.ts';
import type { Lifetimes } from './renewal.ts';
import { WebhookServer } from './server.ts';
import { toWebhooks } from './typed-hooks.ts';

export type WebhooksOptions = WebhookAddress &
  Lifetimes & {
    /** Where this replica listens. Default: the URL's port, else 9443. */
    port?: number | undefined;
    /** Default: every interface, or loopback alone if the URL points there. */
    host?: string | undefined;
    /** The Secret for the certificates, in the manager's namespace. Default `<manager's name>-webhook-tls`. */
    secretName?: string | undefined;
  };

export interface ConversionOptions {
  /** How long the CRD must be unchanged before stored objects are migrated. Default 60 s, the longest that a write takes. */
  migrationDelayMs?: number;
}

const types = ['mutating', 'validating'] as const;

/** A manager's webhooks, which every replica serves. Make one, and register everything before the manager starts. */
export class Webhooks {
  readonly #manager: Manager;
  readonly #address: Address;
  /** Of both webhook configurations. They belong to no namespace, so it includes the manager's. */
  readonly #name: string;
  readonly #server: WebhookServer;
  readonly #keeper: CertificateKeeper;
  readonly #admission: AdmissionWebhook[] = [];
  readonly #conversions: AnyVersions[] = [];

  constructor(manager: Manager, options: WebhooksOptions) {
    const address = new Address(options, manager.namespace);
    const { host = address.listening.host, port = address.listening.port } = options;
    const { secretName = `${manager.name}-webhook-tls`, certificateLifetimeMs, authorityLifetimeMs } = options;
    this.#manager = manager;
    this.#address = address;
    this.#name = `${manager.name}.${manager.namespace}`;
    this.#server = new WebhookServer(manager.log, manager.meter);
    this.#keeper = new CertificateKeeper(manager, {
      secretName,
      address,
      certificateLifetimeMs,
      authorityLifetimeMs,
      onCertificate: (leaf) => this.#server.useCertificate(leaf),
    });
    for (const type of types) {
      const paths = (): string[] => this.#ofType(type).map(admissionPath);
      this.#keeper.addTarget(configurationTarget(configurationKinds[type], this.#name, paths));
    }
    manager.whileRunning('webhook certificates', (signal) => this.#keeper.run(signal));
    manager.whileRunning('webhook server', (signal) => this.#server.run({ host, port }, signal));
    manager.addProblems(() => [...this.#keeper.problems, this.#server.problem ?? []].flat());
  }

  /** Defaults and validates a kind. Writes in its other versions are converted to this one first. */
  admit<T extends KubeObject>(kind: Kind<T>, hooks: NoInfer<AdmissionHooks<T>>): void {
    for (const webhook of toWebhooks(kind, hooks, this.#manager.namespace)) this.#add(webhook);
  }

  /** Converts between a resource's versions, refuses objects that cannot be converted, and migrates the stored ones. */
  convert(versions: AnyVersions, { migrationDelayMs = 60_000 }: ConversionOptions = {}): void {
    const path = conversionPath(versions);
    for (const webhook of conversionAdmission(versions)) this.#add(webhook);
    this.#conversions.push(versions);
    this.#server.add(conversionRoute(path, versions, this.#manager.log));
    this.#keeper.addTarget(crdTarget(qualifiedPlural(versions.hub), path));
    new Migration(this.#manager, versions, migrationDelayMs);
  }

  /** The CRDs of the resources given to `convert`, and the two webhook configurations. Ship them with the operator. */
  manifests(): (Crd | WebhookConfiguration)[] {
    return [...this.#crds(), ...types.map((type) => this.#configuration(type))];
  }

  /** Applies `manifests()`. That takes an administrator's rights, which are not among those that the manager asks for. */
  async install(client: KubeClient = this.#manager.client): Promise<void> {
    for (const crd of this.#crds()) await client.apply(kinds.CustomResourceDefinition, crd);
    for (const type of types) await client.apply(configurationKinds[type], this.#configuration(type));
  }

  #add(webhook: AdmissionWebhook): void {
    const path = admissionPath(webhook);
    if (this.#admission.some((other) => admissionPath(other) === path))
      throw new Error(`the webhook ${path} is given twice`);
    this.#admission.push(webhook);
    this.#server.add(admissionRoute(path, webhook, this.#manager));
  }

  #ofType(type: AdmissionWebhook['type']): AdmissionWebhook[] {
    return this.#admission.filter((webhook) => webhook.type === type);
  }

  #crds(): Crd[] {
    return this.#conversions.map((versions) => toVersionedCrd(versions, this.#address));
  }

  #configuration(type: AdmissionWebhook['type']): WebhookConfiguration {
    return toConfiguration(type, this.#name, this.#ofType(type), this.#address);
  }
}
