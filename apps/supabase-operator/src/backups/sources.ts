import { isOutcome, retry, stalled, wait, type KubeObject, type Outcome, type Run } from '@trimtab/reconcile-kit';
import type { KeyRef } from '../api/fields.ts';
import type { InstanceSpec } from '../api/supabase-instance.ts';
import type { OperatorContext } from '../operator/context.ts';
import { namesOf } from '../stack/layout.ts';
import { parseImportUrl, type ImportSource } from './import-url.ts';
import type { StoredCopy } from './store-jobs.ts';
import { bucketAccess, keyIdOf, locationOf, passphraseOf, withoutOuterSlashes } from './stores.ts';

type RestoreFrom = NonNullable<NonNullable<InstanceSpec['database']>['restoreFrom']>;

export interface DumpSource extends StoredCopy {
  type: 'dump';
  location: string;
  /** Of the file SHA256SUMS, if a SupabaseBackup has it on record. */
  checksum: string;
}

/** What a database can be filled from, with all that opens it. */
export type Source = DumpSource | (ImportSource & { type: 'url' });

interface Search<T extends KubeObject> {
  run: Run<T>;
  operator: OperatorContext;
  /** The project's, where the Secrets are that the spec names. */
  namespace: string;
  keyRef: KeyRef | undefined;
}

async function findUrl<T extends KubeObject>(
  { run, operator, namespace }: Search<T>,
  ref: KeyRef,
): Promise<Source | Outcome> {
  const url = await operator.references.secrets.key(run, namespace, ref);
  if (isOutcome(url)) return url;
  const parsed = parseImportUrl(url);
  if ('problem' in parsed)
    return stalled('InvalidImportUrl', `The URL in Secret ${namespace}/${ref.name} ${parsed.problem}.`);
  return { type: 'url', ...parsed };
}

async function dumpAt<T extends KubeObject>(
  { run, operator, namespace, keyRef }: Search<T>,
  copy: StoredCopy,
  checksum = '',
): Promise<DumpSource | Outcome> {
  const passphrase = keyRef && (await passphraseOf(run, operator, namespace, keyRef));
  return isOutcome(passphrase)
    ? passphrase
    : { type: 'dump', location: locationOf(copy.store), checksum, ...copy, passphrase };
}

async function findBackup<T extends KubeObject>(search: Search<T>, name: string): Promise<Source | Outcome> {
  const backup = search.run.read(search.operator.backups, { name });
  const { phase, store, checksum, encrypted, keyId } = backup?.status ?? {};
  if (!backup || phase === 'Failed')
    return retry('BackupNotUsable', `SupabaseBackup ${name} ${backup ? 'has failed' : 'does not exist'}.`);
  if (phase !== 'Completed' || !store)
    return wait('BackupNotCompleted', `SupabaseBackup ${name} is not completed yet.`);
  if (!encrypted) return dumpAt({ ...search, keyRef: undefined }, { store }, checksum);
  const remedy = 'Name its key in encryptionKeySecretRef, of database.restoreFrom or of the SupabaseRestore.';
  if (!search.keyRef) return stalled('EncryptionKeyMissing', `SupabaseBackup ${name} is encrypted. ${remedy}`);
  const source = await dumpAt(search, { store }, checksum);
  if (isOutcome(source) || (await keyIdOf(source.passphrase ?? '', backup)) === keyId) return source;
  const secret = `${search.namespace}/${search.keyRef.name}`;
  return stalled(
    'WrongEncryptionKey',
    `SupabaseBackup ${name} was not encrypted with the key in Secret ${secret}. ${remedy}`,
  );
}

/** The dump or the database that `from` names for the instance with this spec, if it names one. */
export async function findSource<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  spec: InstanceSpec,
  from: RestoreFrom = {},
): Promise<Source | Outcome | undefined> {
  const {
    backup,
    s3,
    volume,
    urlSecretRef,
    encryptionKeySecretRef: keyRef = spec.backup?.encryptionKeySecretRef,
  } = from;
  const search = { run, operator, namespace: namesOf(spec).namespace, keyRef };
  const namespace = operator.settings.BACKUP_NAMESPACE;
  if (urlSecretRef) return findUrl(search, urlSecretRef);
  if (backup !== undefined) return findBackup(search, backup);
  if (volume)
    return dumpAt(search, { store: { namespace, claim: volume.claim, path: withoutOuterSlashes(volume.path) } });
  if (!s3) return undefined;
  const credentials = await bucketAccess(run, operator, search.namespace, s3);
  if (isOutcome(credentials)) return credentials;
  return dumpAt(search, { store: { namespace, bucket: s3.bucket, path: withoutOuterSlashes(s3.path) }, credentials });
}
