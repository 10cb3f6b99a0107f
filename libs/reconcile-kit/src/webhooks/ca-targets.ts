// The objects that tell the API server to call a webhook, and so need its CA bundle.
import type { V1MutatingWebhookConfiguration, V1ValidatingWebhookConfiguration } from '@kubernetes/client-node';
import { kinds } from '../resources/built-in.ts';
import { defineKind, type Kind, type ObjectOf } from '../resources/kind.ts';
import type { KubeObject, Wire } from '../resources/objects.ts';
import type { ClientConfig } from './address.ts';

type Configuration = Pick<Wire<V1MutatingWebhookConfiguration | V1ValidatingWebhookConfiguration>, 'webhooks'>;

function configurationKind(kind: string): ReturnType<typeof defineKind<Configuration>> {
  const plural = `${kind.toLowerCase()}s`;
  return defineKind({ apiVersion: 'admissionregistration.k8s.io/v1', kind, plural, namespaced: false });
}

export const configurationKinds = {
  mutating: configurationKind('MutatingWebhookConfiguration'),
  validating: configurationKind('ValidatingWebhookConfiguration'),
};

export interface CaTarget {
  kind: Kind;
  name: string;
  /** The paths of the webhooks that it should call. */
  paths: () => string[];
  /** Each of the object's client configs, by its JSON pointer. */
  clientConfigsIn: (object: KubeObject) => [pointer: string, config: ClientConfig][];
}

export function configurationTarget(kind: Kind, name: string, paths: () => string[]): CaTarget {
  return {
    kind,
    name,
    paths,
    clientConfigsIn: ({ webhooks = [] }: KubeObject & Configuration) =>
      webhooks.map(({ clientConfig }, index) => [`/webhooks/${index}/clientConfig`, clientConfig]),
  };
}

export function crdTarget(name: string, path: string): CaTarget {
  return {
    kind: kinds.CustomResourceDefinition,
    name,
    paths: () => [path],
    clientConfigsIn(object) {
      const config = (object as ObjectOf<typeof kinds.CustomResourceDefinition>).spec.conversion?.webhook?.clientConfig;
      return config ? [['/spec/conversion/webhook/clientConfig', config]] : [];
    },
  };
}
