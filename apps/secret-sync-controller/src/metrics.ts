import type { Attributes, Counter, Meter } from '@opentelemetry/api';
import { provedLarge } from './sources/sizes.ts';

const secondsBuckets = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120];

/** Does the work, and counts it, its time and its failure. */
export type Measure = <Result>(work: () => Promise<Result>, labels?: Attributes) => Promise<Result>;

export class Metrics {
  readonly reconciliations: Counter;
  readonly reconciliationErrors: Counter;
  readonly statusUpdates: Counter;
  readonly files: Counter;
  readonly synced: Counter;
  readonly updated: Counter;
  readonly pruned: Counter;
  readonly drifted: Counter;
  readonly download: Measure;
  readonly extraction: Measure;
  readonly gitFetch: Measure;
  readonly kustomizeBuild: Measure;
  readonly storeCall: Measure;
  readonly decryption: (seconds: number, failure: string | undefined) => void;

  constructor(meter: Meter) {
    const counter = (name: string, description: string): Counter =>
      meter.createCounter(`secret_manager_${name}_total`, { description });
    const timer = (name: string, what: string): ReturnType<Meter['createHistogram']> =>
      meter.createHistogram(`secret_manager_${name}_duration_seconds`, {
        description: `The time that ${what} took`,
        advice: { explicitBucketBoundaries: secondsBuckets },
      });
    const measure = (name: string, plural: string, what: string): Measure => {
      const all = counter(plural, `All ${what}`);
      const failed = counter(`${name}_errors`, `Failed ${what}`);
      const time = timer(name, what);
      return async (work, labels) => {
        const startedAt = performance.now();
        try {
          return await work();
        } catch (error) {
          if (!provedLarge(error)) failed.add(1, labels);
          throw error;
        } finally {
          all.add(1, labels);
          // A series that first appears at 1 shows no increase, and would hide the first error.
          failed.add(0, labels);
          time.record((performance.now() - startedAt) / 1000, labels);
        }
      };
    };

    this.reconciliations = counter('reconciliations', 'Passes over a config');
    this.reconciliationErrors = counter('reconciliation_errors', 'Passes that failed; waiting is no failure');
    this.statusUpdates = counter('status_updates', 'Writes of a status');
    this.files = counter('files_processed', 'Files parsed, by format and result');
    this.synced = counter('secrets_synced', 'Keys that were checked and ended in sync');
    this.updated = counter('secrets_updated', 'Values written');
    this.pruned = counter('secrets_pruned', 'Secrets deleted');
    this.drifted = counter('secrets_diff_detected', 'Values found changed in the store');
    this.download = measure('artifact_download', 'artifact_downloads', 'downloads of an artifact');
    this.extraction = measure('artifact_extraction', 'artifact_extractions', 'unpackings of an archive');
    this.gitFetch = measure('git_clone', 'git_clone', 'fetches from Git');
    this.kustomizeBuild = measure('kustomize_build', 'kustomize_build', 'runs of kustomize');
    this.storeCall = measure('provider_operation', 'provider_operations', 'requests to a store');

    const decryptions = counter('sops_decryption', 'Encrypted files read');
    const successes = counter('sops_decrypt_success', 'Encrypted files that decrypted');
    const failures = counter('sops_decryption_errors', 'Encrypted files that did not decrypt, by reason');
    const time = timer('sops_decrypt', 'decrypting a file');
    this.decryption = (seconds, reason) => {
      decryptions.add(1);
      time.record(seconds);
      if (reason === undefined) successes.add(1);
      else failures.add(1, { reason });
    };
  }
}
