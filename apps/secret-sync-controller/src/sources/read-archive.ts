import { hash } from 'node:crypto';
import { isOutcome, type Outcome } from '@trimtab/reconcile-kit';
import type { Pass } from '../context.ts';
import type { Content } from '../files/content.ts';
import { isProfilePath } from '../files/discovery.ts';
import { fileReader, type FileReader, type FileReading } from '../files/read-file.ts';
import { readGlobs, ruleFinder } from '../files/read-globs.ts';
import { readProfiles } from '../files/read-profiles.ts';
import { describeFinding, type Finding } from '../formats/findings.ts';
import { openKeyServices } from '../key-services/open-services.ts';
import { readKustomization } from '../kustomize/build.ts';
import { Keyring } from '../sops/keyring.ts';
import { namespaceKeys, type NamespaceKeys } from '../sops/namespace-keys.ts';
import { mayPass, SopsError } from '../sops/sops-error.ts';
import type { Reading } from './memory-budget.ts';
import type { Checkout } from './snapshot.ts';

interface ReadFile {
  readonly digest: string;
  readonly reading: FileReading;
}

/** What the last pass read. With the same keys, only a file that has changed is decrypted again. */
interface LastRead {
  readonly checkoutId: string;
  readonly keyVersion: string;
  /** The encrypted ones. */
  readonly files: ReadonlyMap<string, ReadFile>;
  /** Unset if reading the same archive again may go better. */
  readonly content: Content | undefined;
}

export interface SourceMemory {
  lastRead?: LastRead;
}

export async function readArchive(pass: Pass, checkout: Checkout, memory: SourceMemory): Promise<Content | Outcome> {
  const {
    config: { spec },
    tenant,
  } = pass;
  const keys = await namespaceKeys(tenant, spec.decryption?.secretRef);
  if (isOutcome(keys)) return keys;
  const remote = await openKeyServices(pass);
  if (isOutcome(remote)) return remote;
  const keyVersion = `${keys.secret?.version ?? ''} ${remote.version}`;
  const last = memory.lastRead?.keyVersion === keyVersion ? memory.lastRead : undefined;
  if (last?.checkoutId === checkout.id && last.content) {
    recordDecryption(pass, keys, last);
    return last.content;
  }

  const files = new Map<string, ReadFile>();
  const readAnew = measured(pass, fileReader(new Keyring(keys.text, keys.origin, remote.services)));
  const read: FileReader = async (file, bytes, format) => {
    const [known, digest] = [last?.files.get(`${format} ${file}`), hash('sha256', bytes)];
    const reading =
      known?.digest === digest && !mayPass(known.reading.error) ? known.reading : await readAnew(file, bytes, format);
    if (reading.encrypted) files.set(`${format} ${file}`, { digest, reading });
    return reading;
  };
  const found = await pass.budget.read(checkout, readingOf(pass, read));
  const content = { ...found, mayPass: files.values().some(({ reading }) => mayPass(reading.error)) };
  // A build may have failed only for want of time or memory.
  const isFinal = !content.mayPass && (!spec.secrets.kustomizePath || content.errors.length === 0);
  memory.lastRead = { checkoutId: checkout.id, keyVersion, files, content: isFinal ? content : undefined };
  recordDecryption(pass, keys, memory.lastRead);
  return content;
}

function readingOf({ config, run, tenant, metrics }: Pass, read: FileReader): Reading<Content> {
  const { secrets, configs } = config.spec;
  const { files: rules, environment = '' } = secrets;
  const common = { namespace: tenant.namespace, signal: run.signal, builds: Boolean(secrets.kustomizePath) };
  if (common.builds) {
    return {
      ...common,
      unpack: (archive) => metrics.extraction(() => archive.unpack(() => true)),
      use: (files) => readKustomization(files, secrets, read, metrics.kustomizeBuild),
    };
  }
  if (!rules) {
    return {
      ...common,
      unpack: (archive) => archive.unpackOnce(isProfilePath, metrics.extraction),
      use: (files) => readProfiles(files, { ...secrets, environment, syntax: configs?.syntax }, read),
    };
  }
  const selection = { ...secrets, files: rules };
  const rulesOf = ruleFinder(selection);
  return {
    ...common,
    async unpack(archive) {
      // Every path is noted, so that a glob that matches nothing can be told what there is.
      const paths: string[] = [];
      const keep = (path: string): boolean => paths.push(path) > 0 && rulesOf(path).length > 0;
      return { ...(await metrics.extraction(() => archive.unpack(keep))), paths };
    },
    use: (files) => readGlobs(files, selection, read),
  };
}

function measured({ run, metrics }: Pass, read: FileReader): FileReader {
  return async (file, bytes, format) => {
    run.signal.throwIfAborted();
    const startedAt = performance.now();
    const reading = await read(file, bytes, format);
    const { encrypted, error, pairs } = reading;
    const failure = error instanceof SopsError ? error.reason : undefined;
    if (encrypted) metrics.decryption((performance.now() - startedAt) / 1000, failure);
    metrics.files.add(1, { format, result: error ? 'refused' : 'read' });
    run.log.debug({ file, encrypted, keys: pairs.length, refused: error?.message }, 'read a file');
    return reading;
  };
}

/** The two times move only with the facts beside them, so that a converged config writes nothing. */
function recordDecryption({ run }: Pass, { secret }: NamespaceKeys, { files }: LastRead): void {
  const { status } = run;
  const readings = [...files.values()].map(({ reading }) => reading);
  const failed = readings.find(({ error }) => error instanceof SopsError);
  const finding: Finding | undefined = failed?.error && {
    file: failed.file,
    line: failed.error.line,
    message: failed.error.message,
  };
  const error = finding && describeFinding(finding).slice(0, 1000);
  const anyEncrypted = readings.length > 0;
  const failure = mayPass(failed?.error) ? 'TransientFailure' : 'PermanentFailure';
  const outcome = failed ? failure : anyEncrypted ? 'Success' : 'NotApplicable';
  const now = run.now().toISOString();
  if (outcome !== status.decryptionStatus || error !== status.lastDecryptionError) {
    status.lastDecryptionAttempt = anyEncrypted ? now : undefined;
  }
  if (status.sopsKeyAvailable === undefined || secret?.ref.name !== status.sopsKeySecretName) {
    status.sopsKeyLastChecked = now;
  }
  status.decryptionStatus = outcome;
  status.lastDecryptionError = error;
  status.sopsKeyAvailable = secret !== undefined;
  status.sopsKeySecretName = secret?.ref.name;
  status.sopsKeyNamespace = secret?.ref.namespace;
}
