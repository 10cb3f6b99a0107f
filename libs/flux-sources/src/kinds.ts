// As much of Flux's kinds as is read here.
import { defineKind, type Condition, type Kind, type KubeObject, type Manifest } from '@trimtab/reconcile-kit';

export interface Artifact {
  url: string;
  digest: string;
  revision: string;
  size?: number;
}

interface FluxFields {
  status?: { artifact?: Artifact; conditions?: Condition[] };
}

type FluxSource = KubeObject & FluxFields;

function fluxKind(kind: string, plural: string): Kind<FluxSource, Manifest<FluxFields>> {
  return defineKind<FluxFields>({ apiVersion: 'source.toolkit.fluxcd.io/v1', kind, plural, namespaced: true });
}

export const fluxKinds = {
  GitRepository: fluxKind('GitRepository', 'gitrepositories'),
  OCIRepository: fluxKind('OCIRepository', 'ocirepositories'),
  Bucket: fluxKind('Bucket', 'buckets'),
};

export function isFluxKind(kind: string): kind is keyof typeof fluxKinds {
  return Object.hasOwn(fluxKinds, kind);
}
