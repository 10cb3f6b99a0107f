// As much of Argo CD's Application as is read here.
import { defineKind, type KubeObject } from '@trimtab/reconcile-kit';

interface ArgoSource {
  repoURL?: string;
  chart?: string;
}

interface ApplicationFields {
  spec: { project?: string; source?: ArgoSource; sources?: ArgoSource[]; sourceHydrator?: { drySource?: ArgoSource } };
  status?: {
    sync?: { revision?: string; revisions?: string[] };
    sourceHydrator?: { lastSuccessfulOperation?: { drySHA?: string } };
  };
}

export type Application = KubeObject & ApplicationFields;

export const Application = defineKind<ApplicationFields>({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  plural: 'applications',
  namespaced: true,
});
