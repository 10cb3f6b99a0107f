import { SourceError, sourcePending, type Archive } from '@trimtab/flux-sources';
import { isOutcome, keyOf, stalled, type ObjectRef, type Outcome } from '@trimtab/reconcile-kit';
import type { Pass } from '../context.ts';
import { findGitSecret, gitAccess } from './git-credentials.ts';
import { fetchCommit } from './git.ts';
import { Application } from './kinds.ts';
import type { Checkout } from './snapshot.ts';

const httpsOrSsh = /^(https:\/\/|ssh:\/\/|\w[\w.-]*@\w[\w.-]*:)\S+$/;
const commitId = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

/** An Application's status lists every object that it deploys. */
function trim({ spec, status, ...rest }: Application): Application {
  const sync = { revision: status?.sync?.revision, revisions: status?.sync?.revisions };
  const lastSuccessfulOperation = { drySHA: status?.sourceHydrator?.lastSuccessfulOperation?.drySHA };
  return { ...rest, spec, status: { sync, sourceHydrator: { lastSuccessfulOperation } } };
}

/** Its first source that is a Git repository, and the commit that Argo CD resolved for that. */
function gitSourceOf({ spec, status }: Pick<Application, 'spec' | 'status'>): { url?: string; commit?: string } {
  const { revision, revisions = [] } = status?.sync ?? {};
  // With the hydrator, `sync.revision` is a commit of the rendered manifests, which has none of the dry source's files.
  const dry = status?.sourceHydrator?.lastSuccessfulOperation?.drySHA;
  if (spec.sourceHydrator) return { url: spec.sourceHydrator.drySource?.repoURL, commit: dry };
  const several = spec.sources?.map((source, index) => ({ ...source, commit: revisions[index] })) ?? [];
  const candidates = several.length > 0 ? several : [{ ...spec.source, commit: revision }];
  const source = candidates.find(({ chart, repoURL }) => !chart && !repoURL?.startsWith('oci://'));
  return { url: source?.repoURL, commit: source?.commit };
}

export async function checkOutApplication(
  pass: Pass,
  ref: ObjectRef & { namespace: string },
): Promise<Checkout | Outcome> {
  const { run, tenant, sources, metrics } = pass;
  const application = await sources.read(run, Application, ref, trim);
  if (isOutcome(application)) return application;
  const title = `the Application ${keyOf(ref)}`;
  const { url, commit } = gitSourceOf(application);
  if (url === undefined || !httpsOrSsh.test(url)) {
    return stalled('InvalidSource', `${title} has no Git repository with an HTTPS or SSH address`);
  }
  if (commit === undefined || !commitId.test(commit))
    return sourcePending(`Argo CD has not resolved ${title} to a commit yet`);

  const secret = await findGitSecret(pass, url, application.spec.project, ref.namespace);
  if (isOutcome(secret)) return secret;
  const caution =
    secret?.credential('proxy') &&
    `the proxy in the Secret ${keyOf(secret.ref)} is not used; the controller's HTTPS_PROXY applies`;
  const explain = (error: unknown): never => {
    if (!(error instanceof SourceError) || error.reason !== 'FetchFailed') throw error;
    if (caution) throw new SourceError(error.reason, `${error.message}. Note that ${caution}`);
    if (secret || tenant.trusted) throw error;
    const advice = `No credentials were used: set sourceRef.gitCredentials, since ${tenant.refusal("using Argo CD's")}`;
    throw new SourceError(error.reason, `${error.message}. ${advice}`);
  };
  // What was fetched with one Secret is never shown to a config that lacks it.
  const source = `${title} ${url} ${secret?.version ?? 'anonymous'}`;
  const obtain: Checkout['obtain'] = (cache, limits, expectedBytes) => {
    const fetch = async (): Promise<Archive> => {
      const access = await gitAccess(pass, url, secret);
      run.log.debug({ commit, credentials: secret && keyOf(secret.ref) }, 'fetching from Git');
      return metrics.gitFetch(() => fetchCommit(url, commit, access, limits));
    };
    return cache.obtain(source, commit, fetch, expectedBytes).catch(explain);
  };
  return { revision: commit, caution, id: `${source} ${commit}`, obtain };
}
