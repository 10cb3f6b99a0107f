import { isOutcome, kinds, messageOf, retry, wait } from '@trimtab/reconcile-kit';
import type { ObjectOf, Outcome, Reservations, Run } from '@trimtab/reconcile-kit';
import pg from 'pg';
import { adoptedClaims, type Adopted } from '../api/instance-record.ts';
import { generators, type Keys } from '../api/key-names.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { postgresPort, rootKeyFile } from '../stack/database-address.ts';
import { instanceLabel, type Layout, type Names } from '../stack/layout.ts';
import { keepDataOnUninstall } from './helm-record.ts';
import { containersOf, releaseLabel, workloadKind, workloadsOf, type Release } from './release.ts';
import { survey, type Survey } from './survey.ts';

/** On a namespace: the project names, separated by commas, that may adopt a release in it. */
const consentAnnotation = 'supacontrol.io/adoptable-by';

type InstanceRun = Run<SupabaseInstance>;
type Pod = ObjectOf<typeof kinds.Pod>;

export interface AdoptionContext {
  instance: SupabaseInstance;
  layout: Layout;
  run: InstanceRun;
  reservations: Reservations<SupabaseInstance>;
}

function refusal(reason: string, message: string): Outcome {
  return retry(reason, `${message} The release was left as it is.`);
}

async function podsUsing(run: InstanceRun, { name, namespace }: Release, claims: unknown[]): Promise<Pod[]> {
  const pods = await run.client.list(kinds.Pod, {
    namespace,
    labelSelector: { matchLabels: { [releaseLabel]: name } },
  });
  return pods
    .filter(({ status }) => status?.phase !== 'Succeeded' && status?.phase !== 'Failed')
    .filter(({ spec }) =>
      spec?.volumes?.some(({ persistentVolumeClaim: used }) => used && claims.includes(used.claimName)),
    );
}

/** Whoever may create instances must not thereby get at another namespace's Secrets. */
async function refuseWithoutConsent(run: InstanceRun, { namespace, project }: Names): Promise<Outcome | undefined> {
  const found = await run.client.find(kinds.Namespace, { name: namespace });
  if (found?.metadata.annotations?.[consentAnnotation]?.split(',').some((name) => name.trim() === project))
    return undefined;
  const command = `kubectl annotate namespace ${namespace} ${consentAnnotation}=${project}`;
  return refusal('AdoptionNotAllowed', `Namespace ${namespace} does not allow this adoption. Run \`${command}\`.`);
}

/** Older charts keep Vault's root key only in the running container, which is about to end. */
async function readRootKey(
  run: InstanceRun,
  release: Release,
  { adopted, keys }: Survey,
): Promise<string | undefined | Outcome> {
  const pods = await podsUsing(run, release, [adopted.volumes.database?.claim]);
  const host = pods.find(({ status }) => status?.phase === 'Running')?.status?.podIP;
  if (host === undefined) return undefined;
  const login = {
    host,
    port: postgresPort,
    user: 'supabase_admin',
    password: keys['postgres-password'],
    database: 'postgres',
  };
  const client = new pg.Client({ ...login, connectionTimeoutMillis: 10_000, query_timeout: 10_000 });
  try {
    await client.on('error', () => undefined).connect();
    const { rows } = await client.query<{ key: string | null }>('select pg_read_file($1, 0, 64, true) as key', [
      rootKeyFile,
    ]);
    return rows[0]?.key ?? undefined;
  } catch (error) {
    const choice = 'Supply it as vault-root-key through spec.keys.secretRef, or set spec.adopt.discardVaultKey';
    return refusal(
      'VaultKeyUnreadable',
      `Vault's root key is in no volume and cannot be read: ${messageOf(error)}. ${choice}.`,
    );
  } finally {
    await client.end();
  }
}

/**
 * The first half of an adoption: learns a release's keys and volumes, and makes its data safe from Helm. The release
 * keeps running. Returns nothing if SupaControl never got as far as installing it.
 */
export async function inherit(
  { instance, layout, run, reservations }: AdoptionContext,
  { name, supplied }: { name: string; supplied: Partial<Keys> },
): Promise<Omit<Survey, 'obstacles'> | undefined | Outcome> {
  const [{ spec }, { names, components }] = [instance, layout];
  const release = { name, namespace: names.namespace };
  const notAllowed = spec.adopt?.namespace ? await refuseWithoutConsent(run, names) : undefined;
  if (notAllowed) return notAllowed;
  const workloads = await workloadsOf(run.client, release);
  if (workloads.length === 0) {
    const claims = await run.client.list(kinds.PersistentVolumeClaim, { namespace: names.namespace });
    if (!spec.adopt?.release && claims.length === 0) return undefined;
    return retry('ReleaseNotFound', `Namespace ${names.namespace} has no workload of a Supabase release ${name}.`);
  }
  const found = survey(name, await containersOf(run.client, names.namespace, workloads), components);
  for (const claim of adoptedClaims(found.adopted)) {
    const live = await run.client.find(kinds.PersistentVolumeClaim, { namespace: names.namespace, name: claim });
    const holder = live?.metadata.labels?.[instanceLabel];
    if (holder !== undefined) found.obstacles.push(`PersistentVolumeClaim ${claim} belongs to the project ${holder}`);
  }
  if (found.obstacles.length > 0)
    return refusal('CannotAdopt', `Release ${name} cannot be adopted: ${found.obstacles.join('; ')}.`);

  const canDoWithout = found.adopted.volumes.databaseConfig ?? spec.adopt?.discardVaultKey;
  const rootKey = supplied['vault-root-key'] ?? (await readRootKey(run, release, found));
  if (isOutcome(rootKey) && !canDoWithout) return rootKey;
  // Until its PersistentVolumeClaims have our labels, nothing else shows that the release is taken.
  const rival = await reservations.reserve(run, instance, `release/${release.namespace}/${name}`);
  if (rival) return refusal('CannotAdopt', `Release ${name} belongs to the project ${rival.spec.projectName}.`);
  await keepDataOnUninstall(run.client, release);
  return {
    adopted: found.adopted,
    keys: { ...found.keys, 'vault-root-key': typeof rootKey === 'string' ? rootKey : generators['vault-root-key']() },
  };
}

/** The second half, once the keys are on record. Two servers on one volume would destroy it, so ours wait for this. */
export async function retire(
  { release: name, volumes }: Adopted,
  { names, ingress }: Layout,
  run: InstanceRun,
): Promise<Outcome | undefined> {
  const release = { name, namespace: names.namespace };
  const running = (await workloadsOf(run.client, release)).filter(({ spec }) => spec?.replicas !== 0);
  // A later `helm upgrade` starts them again, and writes a revision that keeps nothing.
  if (running.length > 0) await keepDataOnUninstall(run.client, release);
  await Promise.all(running.map((one) => run.client.patch(workloadKind(one), one.metadata, { spec: { replicas: 0 } })));

  const hosts: unknown[] = ingress.enabled ? Object.values(ingress.hosts) : [];
  const selection = { namespace: names.namespace, labelSelector: { matchLabels: { [releaseLabel]: name } } };
  for (const { metadata, spec } of await run.client.list(kinds.Ingress, selection)) {
    if (spec?.rules?.every(({ host }) => hosts.includes(host))) await run.client.delete(kinds.Ingress, metadata);
  }

  const [pod] = await podsUsing(run, release, adoptedClaims({ volumes }));
  if (pod === undefined) return undefined;
  const message = `Pod ${pod.metadata.name} of release ${name} still uses its volume.`;
  return wait('ReleaseStopping', message, { recheckAfterMs: 2000 });
}
