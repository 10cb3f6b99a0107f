// The objects that have the API server call the webhooks. None has a `caBundle`, so applying one again keeps the CA.
import { toCrd, type Crd } from '../resources/crd.ts';
import { qualifiedPlural, type KindNames, type ManifestOf } from '../resources/kind.ts';
import type { AnyVersions } from '../versions/define-versions.ts';
import type { Address } from './address.ts';
import { defaultTimeoutSeconds, type AdmissionWebhook } from './admission-review.ts';
import { configurationKinds } from './ca-targets.ts';
import { matchConditions } from './exemption.ts';

export type WebhookConfiguration = ManifestOf<typeof configurationKinds.mutating> & {
  apiVersion: string;
  kind: string;
};

export function admissionPath({ purpose, kinds: [kind] }: AdmissionWebhook): string {
  return `/${purpose}/${qualifiedPlural(kind)}`;
}

export function conversionPath({ hub }: AnyVersions): string {
  return `/convert/${qualifiedPlural(hub)}`;
}

function groupAndVersion({ apiVersion }: KindNames): { group: string; version: string } {
  const slash = apiVersion.indexOf('/');
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1) };
}

export function toConfiguration(
  type: AdmissionWebhook['type'],
  name: string,
  webhooks: AdmissionWebhook[],
  address: Address,
): WebhookConfiguration {
  const { apiVersion, kind } = configurationKinds[type];
  const entries = webhooks.map((webhook) => {
    const { purpose, kinds, operations, namespaceSelector, objectSelector } = webhook;
    const apiVersions = kinds.map((each) => groupAndVersion(each).version);
    return {
      // Kubernetes asks for a name of at least three parts, which a kind of the core group would not give.
      name: `${purpose}.${qualifiedPlural(kinds[0])}.reconcile-kit`,
      clientConfig: address.clientConfig(admissionPath(webhook)),
      rules: [{ apiGroups: [groupAndVersion(kinds[0]).group], apiVersions, resources: [kinds[0].plural], operations }],
      namespaceSelector,
      objectSelector,
      matchConditions,
      matchPolicy: 'Equivalent',
      failurePolicy: webhook.failurePolicy ?? 'Fail',
      timeoutSeconds: webhook.timeoutSeconds ?? defaultTimeoutSeconds,
      sideEffects: 'NoneOnDryRun',
      admissionReviewVersions: ['v1'],
      ...(type === 'mutating' && { reinvocationPolicy: 'IfNeeded' }),
    };
  });
  return { apiVersion, kind, metadata: { name }, webhooks: entries };
}

export function toVersionedCrd(versions: AnyVersions, address: Address): Crd {
  const crd = toCrd(versions.hub);
  const hub = crd.spec.versions.map((version) => ({
    ...version,
    storage: !versions.spokes.some(({ storage }) => storage),
  }));
  const spokes = versions.spokes.flatMap(({ resource, served = true, storage = false, deprecationWarning }) =>
    toCrd(resource).spec.versions.map((version) => ({
      ...version,
      served,
      storage,
      ...(deprecationWarning !== undefined && { deprecated: true, deprecationWarning }),
    })),
  );
  const webhook = { clientConfig: address.clientConfig(conversionPath(versions)), conversionReviewVersions: ['v1'] };
  return { ...crd, spec: { ...crd.spec, versions: [...hub, ...spokes], conversion: { strategy: 'Webhook', webhook } } };
}
