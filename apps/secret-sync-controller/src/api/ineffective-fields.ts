import type { Spec } from './config.ts';
import { isFileSource } from './source-kinds.ts';

/** The fields that are set and have no effect, each with the reason. */
export function ineffectiveFields(spec: Spec): string[] {
  const { sourceRef, provider, secrets, configs, notifications } = spec;
  const fromArgo = sourceRef.kind === 'Application';
  const hasNoFiles = !isFileSource(sourceRef.kind);
  const fromFlux = !fromArgo && !hasNoFiles;
  const perKey = configs?.enabled;
  const checks: [unknown, string][] = [
    [spec.gitRepositoryPullInterval, 'gitRepositoryPullInterval (sources are watched)'],
    [spec.otel, "otel (use the controller's OTEL_* settings)"],
    [spec.logging, "logging (use the controller's LOG_LEVEL)"],
    [spec.hotReload?.enabled, 'hotReload (settings are read at start)'],
    [provider.type && !provider[provider.type], 'provider.type (the block beside it decides)'],
    [sourceRef.gitCredentials && !fromArgo, 'sourceRef.gitCredentials (only for an Application)'],
    [sourceRef.namespace && hasNoFiles, 'sourceRef.namespace (credentials come from no other namespace)'],
    [secrets.basePath && (hasNoFiles || secrets.kustomizePath), 'secrets.basePath (no files are discovered)'],
    [secrets.kustomizePath && hasNoFiles, `secrets.kustomizePath (a ${sourceRef.kind} has no files)`],
    [secrets.files && (hasNoFiles || secrets.kustomizePath), 'secrets.files (no files are discovered)'],
    [spec.decryption && hasNoFiles, `decryption (a ${sourceRef.kind} has no files)`],
    [spec.pruneLimit !== undefined && !spec.prune, 'pruneLimit (only with prune)'],
    [configs?.store && !(perKey && provider.gcp), 'configs.store (only with configs.enabled, on GCP)'],
    [configs?.parameterPath && !(perKey && provider.aws), 'configs.parameterPath (only with configs.enabled, on AWS)'],
    [
      configs?.appConfigEndpoint && !(perKey && provider.azure),
      'configs.appConfigEndpoint (only with configs.enabled, on Azure)',
    ],
    [spec.suspendGitPulls && !fromFlux, 'suspendGitPulls (only for a Flux source)'],
    [notifications?.fluxcd && !fromFlux, 'notifications.fluxcd (only for a Flux source)'],
    [notifications?.argocd && !fromArgo, 'notifications.argocd (only for an Application)'],
  ];
  return checks.filter(([applies]) => Boolean(applies)).map(([, field]) => field);
}
