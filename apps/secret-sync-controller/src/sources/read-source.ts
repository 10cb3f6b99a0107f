import { SourceError } from '@trimtab/flux-sources';
import { isOutcome, retry, stalled, type ObjectRef, type Outcome } from '@trimtab/reconcile-kit';
import type { Config } from '../api/config.ts';
import { isFileSource } from '../api/source-kinds.ts';
import type { Pass } from '../context.ts';
import { checkOutApplication } from './argo.ts';
import { readCredentials } from './credentials.ts';
import { ArtifactLost, artifactLost, checkOutFlux } from './flux.ts';
import { readArchive, type SourceMemory } from './read-archive.ts';
import type { Snapshot } from './snapshot.ts';

export function sourceRefOf({ metadata, spec: { sourceRef } }: Config): ObjectRef & { namespace: string } {
  return { name: sourceRef.name, namespace: sourceRef.namespace ?? metadata.namespace ?? '' };
}

export function refuseSource({ config, settings, tenant }: Pass): Outcome | undefined {
  const { namespace } = sourceRefOf(config);
  const { kind } = config.spec.sourceRef;
  if (settings.CROSS_NAMESPACE_SOURCES || !isFileSource(kind) || namespace === tenant.namespace) return undefined;
  const message = `the source is in the namespace ${namespace}, and the controller's setting CROSS_NAMESPACE_SOURCES is false`;
  return stalled('Forbidden', message);
}

async function takeSnapshot(pass: Pass, memory: SourceMemory): Promise<Snapshot | Outcome> {
  const { kind } = pass.config.spec.sourceRef;
  if (!isFileSource(kind)) return readCredentials(pass);
  const ref = sourceRefOf(pass.config);
  const checkout = await (kind === 'Application' ? checkOutApplication(pass, ref) : checkOutFlux(pass, kind, ref));
  if (isOutcome(checkout)) return checkout;
  const content = await readArchive(pass, checkout, memory);
  const { revision, doubt, caution } = checkout;
  return isOutcome(content) ? content : { revision, doubt, caution, content };
}

/** All of what the source holds now, or the outcome that says why that cannot be had. */
export async function readSource(pass: Pass, memory: SourceMemory): Promise<Snapshot | Outcome> {
  try {
    const snapshot = await takeSnapshot(pass, memory);
    if (isOutcome(snapshot)) pass.run.status.sourceRevision = undefined;
    return snapshot;
  } catch (error) {
    pass.run.status.sourceRevision = undefined;
    if (error instanceof ArtifactLost) return retry(artifactLost, error.message);
    if (!(error instanceof SourceError)) throw error;
    return (error.reason === 'FetchFailed' ? retry : stalled)(error.reason, error.message);
  }
}
