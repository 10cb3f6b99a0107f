import type { Pass } from '../context.ts';
import { isProfilePath } from '../files/discovery.ts';
import { describeFinding, type Finding } from '../formats/findings.ts';
import { fileReader, type FileReader, type FileReading } from '../files/read-file.ts';
import { readProfiles } from '../files/read-profiles.ts';
import { type Content } from '../files/content.ts';
import { readKustomization } from '../kustomize/build.ts';
import { namespaceKeys, type NamespaceKeys } from '../sops/namespace-keys.ts';
import { SopsError } from '../sops/sops-error.ts';
import type { Checkout } from './snapshot.ts';

interface ReadFile {
  readonly bytes: Buffer;
  readonly reading: FileReading;
}

/** What the last pass read. With the same key, only a file that has changed is decrypted again. */
interface LastRead {
  readonly digest: string;
  readonly keyVersion: string | undefined;
  readonly files: ReadonlyMap<string, ReadFile>;
  readonly content: Content;
}

export interface SourceMemory {
  lastRead?: LastRead;
}

export async function readArchive(pass: Pass, { archive }: Checkout, memory: SourceMemory): Promise<Content> {
  const { config, metrics, tenant } = pass;
  const keys = await namespaceKeys(tenant);
  const keyVersion = keys.secret?.version;
  const last = memory.lastRead?.keyVersion === keyVersion ? memory.lastRead : undefined;
  if (last?.digest === archive.digest) {
    recordDecryption(pass, keys, last);
    return last.content;
  }

  const files = new Map<string, ReadFile>();
  const readAnew = measured(pass, fileReader(keys.keyring));
  const read: FileReader = async (file, bytes, format) => {
    const known = last?.files.get(`${format} ${file}`);
    const reading = known?.bytes.equals(bytes) ? known.reading : await readAnew(file, bytes, format);
    files.set(`${format} ${file}`, { bytes, reading });
    return reading;
  };
  const { secrets } = config.spec;
  const content = secrets.kustomizePath
    ? await readKustomization(
        await metrics.extraction(() => archive.unpack(() => true)),
        secrets,
        read,
        metrics.kustomizeBuild,
      )
    : await readProfiles(await archive.unpackOnce(isProfilePath, metrics.extraction), secrets, read);
  const result = { digest: archive.digest, keyVersion, files, content };
  // A build may have failed only for want of time or memory.
  if (!secrets.kustomizePath || content.errors.length === 0) memory.lastRead = result;
  recordDecryption(pass, keys, result);
  return content;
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
  const anyEncrypted = readings.some(({ encrypted }) => encrypted);
  const outcome = failed ? 'PermanentFailure' : anyEncrypted ? 'Success' : 'NotApplicable';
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
