import { OutcomeError, retry, stalled, type ObjectRef } from '@trimtab/reconcile-kit';
import type { Config } from '../api/config.ts';
import { isFileSource } from '../api/source-kinds.ts';
import type { Pass } from '../context.ts';
import { checkOutApplication } from './argo.ts';
import { readCredentials } from './credentials.ts';
import { checkOutFlux } from './flux.ts';
import { readArchive } from './read-archive.ts';
import type { Snapshot } from './snapshot.ts';
import { SourceError } from './source-error.ts';

export function sourceRefOf({ metadata, spec: { sourceRef } }: Config): ObjectRef & { namespace: string } {
  return { name: sourceRef.name, namespace: sourceRef.namespace ?? metadata.namespace ?? '' };
}

export function requireSourceAccess({ config, settings, tenant }: Pass): void {
  const { namespace } = sourceRefOf(config);
  const { kind } = config.spec.sourceRef;
  if (settings.CROSS_NAMESPACE_SOURCES || !isFileSource(kind) || namespace === tenant.namespace) return;
  const message = `the source is in the namespace ${namespace}, and the controller's setting CROSS_NAMESPACE_SOURCES is false`;
  throw new OutcomeError(stalled('Forbidden', message));
}

/** All of what the source holds now, or else it ends the run. */
export async function readSource(pass: Pass): Promise<Snapshot> {
  const { kind } = pass.config.spec.sourceRef;
  const ref = sourceRefOf(pass.config);
  try {
    if (!isFileSource(kind)) return await readCredentials(pass);
    const checkout = await (kind === 'Application' ? checkOutApplication(pass, ref) : checkOutFlux(pass, kind, ref));
    return { ...checkout, content: await readArchive(pass, checkout) };
  } catch (error) {
    pass.run.status.sourceRevision = undefined;
    if (!(error instanceof SourceError)) throw error;
    throw new OutcomeError((error.reason === 'FetchFailed' ? retry : stalled)(error.reason, error.message));
  }
}
