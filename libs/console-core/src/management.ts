import type { KubeObject } from '@trimtab/reconcile-kit/objects';

/** The tool that applies an object from elsewhere, and would undo an edit, such as `Flux (Kustomization flux-system/apps)`. */
export function managerOf({ metadata }: KubeObject): string | undefined {
  const { labels = {}, annotations = {}, managedFields = [] } = metadata;
  // Flux comes first, since what it installs with Helm has Helm's marks too.
  for (const [group, kind] of [
    ['kustomize.toolkit.fluxcd.io', 'Kustomization'],
    ['helm.toolkit.fluxcd.io', 'HelmRelease'],
  ] as const) {
    const { [`${group}/name`]: name, [`${group}/namespace`]: namespace = '' } = labels;
    if (name) return `Flux (${kind} ${namespace}/${name})`;
  }
  const application =
    annotations['argocd.argoproj.io/tracking-id']?.split(':')[0] ?? labels['argocd.argoproj.io/instance'];
  if (application) return `Argo CD (Application ${application})`;
  // Before version 3, Argo CD tracks by a label that charts set too. Only the field manager tells the two apart.
  if (managedFields.some(({ manager }) => manager?.startsWith('argocd-'))) return 'Argo CD';
  const release = annotations['meta.helm.sh/release-name'];
  return release && `Helm (release ${release})`;
}
