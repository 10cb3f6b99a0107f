// The members read their passwords and their certificate from one Secret of their own, and notice when it changes.
import { createHmac } from 'node:crypto';
import { isOutcome, kinds, timestamp, type Finding, type Outcome } from '@trimtab/reconcile-kit';
import type { CertifiedKey } from '@trimtab/reconcile-kit/certificates';
import { decodeSecret } from '../operator/references.ts';
import { memberNames } from '../stack/member-names.ts';
import { metadata } from '../stack/network.ts';
import { certificateNames, currentAuthority, currentCertificate, expiryOf, loadingProblem } from './certificates.ts';
import { applyChild, type MembersContext } from './context.ts';
import { databaseLabels } from './labels.ts';

type Values = Record<string, string | undefined>;

const copiedKeys = ['postgres-password', 'initdb-password', 'vault-root-key'];

const pairIn = (values: Values, prefix: string): Partial<CertifiedKey> => ({
  certificate: values[`${prefix}.crt`],
  key: values[`${prefix}.key`],
});

const keyed = (key: string, text: string): string => createHmac('sha256', key).update(text).digest('hex');

/** A cache that lags must not cause a second authority, so an absence is confirmed. */
async function stored({ run, spec }: MembersContext, part: string): Promise<Values> {
  const ref = { namespace: spec.namespace, name: memberNames(spec).of(part) };
  return decodeSecret(run.child(kinds.Secret, ref) ?? (await run.client.find(kinds.Secret, ref)) ?? {});
}

async function store(context: MembersContext, part: string, values: Values): Promise<void> {
  const names = memberNames(context.spec);
  const data = Object.fromEntries(
    Object.entries(values).map(([key, value = '']) => [key, Buffer.from(value).toString('base64')]),
  );
  const manifest = { metadata: metadata(names, names.of(part), databaseLabels(names)), data };
  await applyChild(context, kinds.Secret, manifest);
}

/** A supplied certificate that cannot be used changes nothing: Postgres keeps the one that it has. */
async function chooseCertificate(
  context: MembersContext,
  current: Partial<CertifiedKey>,
  externalAddresses: string[],
): Promise<{ pair: CertifiedKey; finding: Omit<Finding, 'type'> }> {
  const { run, operator, spec } = context;
  const now = run.now().getTime();
  const authority = await currentAuthority(pairIn(await stored(context, 'db-ca'), 'ca'), spec.projectName, now);
  await store(context, 'db-ca', { 'ca.crt': authority.certificate, 'ca.key': authority.key });
  const issue = (): Promise<CertifiedKey> =>
    currentCertificate(current, authority, certificateNames(spec, externalAddresses), now);
  const name = spec.postgres.tls?.secretRef?.name;
  if (name === undefined) return { pair: await issue(), finding: { status: true, reason: 'Issued' } };

  const secret = await operator.references.secrets.get(run, spec.namespace, name);
  const supplied = isOutcome(secret) ? {} : pairIn(secret.texts(), 'tls');
  const problem = isOutcome(secret) ? 'does not exist' : loadingProblem(supplied);
  if (problem) {
    const pair = loadingProblem(current) ? await issue() : (current as CertifiedKey);
    const message = `The Secret ${spec.namespace}/${name} ${problem}, so Postgres keeps the certificate that it has.`;
    return { pair, finding: { status: false, reason: 'CertificateUnusable', message } };
  }
  const pair = supplied as CertifiedKey;
  const isValid = now < expiryOf(pair).getTime();
  const message = `The certificate in the Secret ${name} ${isValid ? 'expires' : 'expired'} at ${timestamp(expiryOf(pair))}.`;
  return { pair, finding: { status: isValid, reason: isValid ? 'Supplied' : 'CertificateExpired', message } };
}

/** Returns a revision of what the members are given. While the project's keys are missing, they keep what they have. */
export async function applySecrets(context: MembersContext, externalAddresses: string[]): Promise<string | Outcome> {
  const { run, operator, spec } = context;
  const current = await stored(context, 'db-member');
  const keys = await operator.references.secrets.get(run, spec.namespace, memberNames(spec).keysSecret);
  if (isOutcome(keys) && current.revision === undefined) return keys;
  const given: Values = isOutcome(keys) ? {} : keys.texts();

  const { pair, finding } = await chooseCertificate(context, pairIn(current, 'tls'), externalAddresses);
  run.condition({ type: 'CertificateReady', ...finding });
  // It never changes, since members that disagree on it could not vouch for their primary without the API server.
  const patroniPassword = current['patroni-password'] ?? keyed(given['gateway-token'] ?? pair.key, 'patroni');
  const values = {
    ...Object.fromEntries(copiedKeys.map((name) => [name, given[name] ?? current[name]])),
    'patroni-password': patroniPassword,
    'tls.crt': pair.certificate,
    'tls.key': pair.key,
  };
  const revision = keyed(patroniPassword, JSON.stringify(values)).slice(0, 16);
  await store(context, 'db-member', { ...values, revision });
  return revision;
}
