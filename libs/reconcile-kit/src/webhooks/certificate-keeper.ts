import { certificatesIn, expiryTime } from '../certificates/inspect.ts';
import type { CertifiedKey } from '../certificates/issue.ts';
import type { KubeClient } from '../client/client.ts';
import { isConflict, messageOf } from '../client/errors.ts';
import type { Manager } from '../manager.ts';
import { kinds } from '../resources/built-in.ts';
import { sameJson } from '../resources/json.ts';
import type { Kind, ObjectOf } from '../resources/kind.ts';
import type { KubeObject } from '../resources/objects.ts';
import { Alarm } from '../time/alarm.ts';
import { backoffMs } from '../time/backoff.ts';
import { dateOf } from '../time/clock.ts';
import { pause } from '../time/waiting.ts';
import type { Address, ClientConfig } from './address.ts';
import type { CaTarget } from './ca-targets.ts';
import { nextCertificates, type Certificates, type Lifetimes } from './renewal.ts';

type Secret = ObjectOf<typeof kinds.Secret>;

export interface KeeperOptions extends Lifetimes {
  secretName: string;
  address: Address;
  onCertificate: (leaf: CertifiedKey) => void;
}

/** A target as it was just read. */
interface Reading {
  target: CaTarget;
  object?: KubeObject | undefined;
  /** Its client configs that point to this operator. */
  ours: [pointer: string, config: ClientConfig][];
  failure?: string;
}

/** How long API servers get to learn of a new authority, and to end the requests that they began without it. */
const propagationMs = 300_000;
const checkEveryMs = 60_000;
/** Replicas whose clocks are far apart may each find the other's certificate invalid. They must not do so in a tight loop. */
const restMs = 250;
const retryBackoff = { firstMs: 250, longestMs: 10_000 };

const encode = (text: string): string => Buffer.from(text).toString('base64');
const decode = (base64 = ''): string => Buffer.from(base64, 'base64').toString();

function fromSecret({ data = {} }: Pick<Secret, 'data'> = {}): Certificates {
  return {
    authorities: certificatesIn(decode(data['ca.crt'])),
    authorityKey: decode(data['ca.key']),
    leaf: { certificate: decode(data['tls.crt']), key: decode(data['tls.key']) },
  };
}

function toSecretData({ authorities, authorityKey, leaf }: Certificates): Record<string, string> {
  return {
    'ca.crt': encode(authorities.join('')),
    'ca.key': encode(authorityKey),
    'tls.crt': encode(leaf.certificate),
    'tls.key': encode(leaf.key),
  };
}

function notInstalled({ target, ours }: Reading): string | undefined {
  const called = ours.map(([, { url = '', service }]) => service?.path ?? URL.parse(url)?.pathname);
  const missing = target.paths().filter((path) => !called.includes(path));
  if (missing.length === 0) return undefined;
  return `the ${target.kind.kind} ${target.name} does not call ${missing.join(', ')} here: apply the webhooks' manifests`;
}

/**
 * Keeps the certificates in a Secret, and the CA bundle wherever a webhook of ours is named. Every replica does so,
 * with writes that are guarded by version. It cannot be left to the leader: none is elected until the caches are
 * full, and filling them may need the conversion webhook.
 */
export class CertificateKeeper {
  readonly #manager: Manager;
  readonly #options: KeeperOptions;
  readonly #targets: CaTarget[] = [];
  readonly #changed = new Alarm();
  #served: Certificates | undefined;
  #injected: { authority: string; since: number } | undefined;
  #problems = ["the webhooks' certificate is still being read"];

  constructor(manager: Manager, options: KeeperOptions) {
    const { namespace } = manager;
    this.#manager = manager;
    this.#options = options;
    this.#watch(kinds.Secret, options.secretName, namespace);
    // RBAC cannot limit a create to one name.
    manager.needs(kinds.Secret, ['create'], { namespace });
    manager.meter
      .createObservableGauge('reconcile_kit_webhook_certificate_expiry_timestamp_seconds', {
        description: 'When the certificate that this replica serves expires',
      })
      .addCallback((result) => {
        if (this.#served) result.observe(expiryTime(this.#served.leaf.certificate) / 1000);
      });
  }

  get problems(): string[] {
    return this.#problems;
  }

  addTarget(target: CaTarget): void {
    this.#targets.push(target);
    this.#watch(target.kind, target.name);
  }

  async run(signal: AbortSignal): Promise<void> {
    const { client, clock, log } = this.#manager;
    signal.addEventListener('abort', () => this.#changed.ring());
    for (let failures = 0; !signal.aborted;) {
      const problems = await this.#pass(client.with({ signal })).catch((error: unknown) =>
        // Another replica was first, so there is only something new to read.
        isConflict(error) || signal.aborted
          ? undefined
          : [`cannot keep the webhooks' certificate: ${messageOf(error)}`],
      );
      if (problems?.length && !sameJson(problems, this.#problems))
        log.warn({ problems }, 'the webhooks are not in order');
      this.#problems = problems ?? this.#problems;
      failures = problems?.length === 0 ? 0 : failures + 1;
      await pause(restMs, signal, clock);
      await this.#changed.sleep(failures > 0 ? backoffMs(failures, retryBackoff) : checkEveryMs, clock);
    }
  }

  #watch(kind: Kind, name: string, namespace?: string): void {
    const selection = { namespace, fieldSelector: `metadata.name=${name}`, metadataOnly: true, optional: true };
    this.#manager.informer(kind, selection).onChange(() => this.#changed.ring());
    this.#manager.needs(kind, ['get', 'patch'], { namespace, names: [name] });
  }

  /**
   * The targets are read before the Secret, and both past the cache. So a bundle that is injected under a target's
   * resource version is never older than the one that it replaces.
   */
  async #pass(client: KubeClient): Promise<string[]> {
    const { name, namespace, clock } = this.#manager;
    const { secretName, address, onCertificate, ...lifetimes } = this.#options;
    const readings = await Promise.all(this.#targets.map((target) => this.#read(client, target)));
    const secret = await client.find(kinds.Secret, { name: secretName, namespace });
    const stored = fromSecret(secret);
    const next = await nextCertificates(stored, {
      ...lifetimes,
      now: dateOf(clock).getTime(),
      name,
      hostName: address.hostName,
      trustedAuthority: this.#trustedAuthority(stored.authorities[0], readings),
      served: this.#served,
    });
    const data = toSecretData(next);
    if (!sameJson(secret?.data, { ...secret?.data, ...data })) await this.#store(client, secret, data);
    if (!sameJson(next.leaf, this.#served?.leaf)) onCertificate(next.leaf);
    this.#served = next;
    const problems = await Promise.all(readings.map((reading) => this.#inject(client, reading, data['ca.crt'])));
    return problems.filter((problem) => problem !== undefined);
  }

  async #read(client: KubeClient, target: CaTarget): Promise<Reading> {
    try {
      const object = await client.find(target.kind, target);
      const configs = object ? target.clientConfigsIn(object) : [];
      return { target, object, ours: configs.filter(([, config]) => this.#options.address.isTargetOf(config)) };
    } catch (error) {
      return { target, ours: [], failure: `cannot inject the webhooks' CA: ${messageOf(error)}` };
    }
  }

  /** The authority, if this replica has seen it in every target for long enough. */
  #trustedAuthority(authority: string | undefined, readings: Reading[]): string | undefined {
    const isIn = ({ ours, failure }: Reading): boolean =>
      failure === undefined && ours.every(([, { caBundle }]) => decode(caBundle).includes(authority ?? ''));
    if (authority === undefined || !readings.every(isIn)) {
      this.#injected = undefined;
      return undefined;
    }
    const now = this.#manager.clock.now();
    if (this.#injected?.authority !== authority) this.#injected = { authority, since: now };
    return now - this.#injected.since >= propagationMs ? authority : undefined;
  }

  async #store(client: KubeClient, secret: Secret | undefined, data: Record<string, string>): Promise<void> {
    const ref = { name: this.#options.secretName, namespace: this.#manager.namespace };
    if (secret === undefined) await client.create(kinds.Secret, { metadata: ref, data });
    else
      await client.patch(kinds.Secret, ref, { metadata: { resourceVersion: secret.metadata.resourceVersion }, data });
    this.#manager.log.info({ secret: ref.name }, "stored the webhooks' certificates");
  }

  /** Returns what is wrong with the target. */
  async #inject(client: KubeClient, reading: Reading, caBundle: string | undefined): Promise<string | undefined> {
    const { target, object, ours, failure } = reading;
    const outdated = ours.filter(([, config]) => config.caBundle !== caBundle);
    if (object && outdated.length > 0) {
      try {
        await client.patch(target.kind, target, [
          { op: 'replace', path: '/metadata/resourceVersion', value: object.metadata.resourceVersion },
          ...outdated.map(([pointer]) => ({ op: 'add', path: `${pointer}/caBundle`, value: caBundle })),
        ]);
      } catch (error) {
        if (isConflict(error)) throw error;
        return `cannot inject the webhooks' CA: ${messageOf(error)}`;
      }
    }
    return failure ?? notInstalled(reading);
  }
}
