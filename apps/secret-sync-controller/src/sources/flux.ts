import { ArtifactMissing, downloadArtifact, fluxKinds, sourcePending, type Archive } from '@trimtab/flux-sources';
import { findCondition, isOutcome, keyOf, type ObjectRef, type Outcome } from '@trimtab/reconcile-kit';
import type { Pass } from '../context.ts';
import type { Checkout } from './snapshot.ts';

/** The reason for a missing artifact that will not come back by itself, since the config suspends the source. */
export const artifactLost = 'ArtifactLost';

export class ArtifactLost extends Error {}

export async function checkOutFlux(
  pass: Pass,
  kind: keyof typeof fluxKinds,
  ref: ObjectRef,
): Promise<Checkout | Outcome> {
  const { config, run, sources, metrics, settings } = pass;
  const source = await sources.read(run, fluxKinds[kind], ref);
  if (isOutcome(source)) return source;
  const title = `the ${kind} ${keyOf(ref)}`;
  const ready = findCondition(source, 'Ready');
  const failure = ready?.status === 'False' ? (ready.reason ?? 'not ready') : undefined;
  const artifact = source.status?.artifact;
  if (artifact === undefined) return sourcePending(`${title} has no artifact yet${failure ? ` (${failure})` : ''}`);

  const url = new URL(artifact.url);
  if (settings.SOURCE_CONTROLLER_LOCALHOST) url.host = settings.SOURCE_CONTROLLER_LOCALHOST;
  const obtain: Checkout['obtain'] = (cache, limits, expectedBytes) => {
    const download = (): Promise<Archive> => {
      run.log.debug({ url: url.href, digest: artifact.digest }, 'downloading the artifact');
      return metrics.download(() => downloadArtifact({ ...artifact, url: url.href }, limits, settings));
    };
    return cache.obtain(title, artifact.digest, download, expectedBytes).catch((error: unknown) => {
      if (!config.spec.suspendGitPulls || !(error instanceof ArtifactMissing)) throw error;
      throw new ArtifactLost(`${title} has lost its artifact: ${error.message}`);
    });
  };
  const doubt = failure && `${title} is failing (${failure}), so its last artifact is used`;
  return { revision: artifact.revision, doubt, id: artifact.digest, packedBytes: artifact.size, obtain };
}
