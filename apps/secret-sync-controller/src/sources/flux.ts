import { archiveLimits, ArtifactMissing, downloadArtifact, fluxKinds, sourcePending } from '@trimtab/flux-sources';
import { findCondition, isOutcome, keyOf, retry, type ObjectRef, type Outcome } from '@trimtab/reconcile-kit';
import type { Pass } from '../context.ts';
import type { Checkout } from './snapshot.ts';

/** The reason for a missing artifact that will not come back by itself, since the config suspends the source. */
export const artifactLost = 'ArtifactLost';

export async function checkOutFlux(
  pass: Pass,
  kind: keyof typeof fluxKinds,
  ref: ObjectRef,
): Promise<Checkout | Outcome> {
  const { config, run, sources, archives, metrics, settings } = pass;
  const source = await sources.read(run, fluxKinds[kind], ref);
  if (isOutcome(source)) return source;
  const title = `the ${kind} ${keyOf(ref)}`;
  const ready = findCondition(source, 'Ready');
  const failure = ready?.status === 'False' ? (ready.reason ?? 'not ready') : undefined;
  const artifact = source.status?.artifact;
  if (artifact === undefined) return sourcePending(`${title} has no artifact yet${failure ? ` (${failure})` : ''}`);

  const url = new URL(artifact.url);
  if (settings.SOURCE_CONTROLLER_LOCALHOST) url.host = settings.SOURCE_CONTROLLER_LOCALHOST;
  const archive = await archives
    .obtain(title, artifact.digest, () => {
      run.log.debug({ url: url.href, digest: artifact.digest }, 'downloading the artifact');
      return metrics.download(() => downloadArtifact({ ...artifact, url: url.href }, archiveLimits, settings));
    })
    .catch((error: unknown) => {
      if (!config.spec.suspendGitPulls || !(error instanceof ArtifactMissing)) throw error;
      return retry(artifactLost, `${title} has lost its artifact: ${error.message}`);
    });
  if (isOutcome(archive)) return archive;
  const doubt = failure && `${title} is failing (${failure}), so its last artifact is used`;
  return { revision: artifact.revision, archive, doubt };
}
