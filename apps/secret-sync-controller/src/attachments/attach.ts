// Each config applies its fields under a field manager of its own. Undoing them is applying nothing, which leaves
// whatever another config or a person has set too: a source that someone else suspended stays suspended.
import { createHash } from 'node:crypto';
import {
  hasCode,
  keyOf,
  KubeError,
  objectPath,
  retry,
  sameJson,
  withQuery,
  type Kind,
  type KubeObject,
  type Outcome,
} from '@trimtab/reconcile-kit';
import { group, type Config } from '../api/config.ts';
import type { AttachmentRef } from '../api/status.ts';
import type { Pass } from '../context.ts';
import { artifactLost } from '../sources/flux.ts';
import { isPinned, pinOf } from './pin.ts';
import { Alert, attachableKinds, wantedAttachments, type Attachment } from './wanted.ts';

type Foreign = KubeObject & { spec?: Record<string, unknown> };
/** Detaching needs no spec, so that a config whose spec does not parse can still be deleted. */
type Caller = { config: Pick<Config, 'metadata'>; run: Pass['run'] };

function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

/** Names both the field manager and an annotation, whose value tells what was applied. */
function markOf({ metadata }: Pick<Config, 'metadata'>): string {
  return `${group}/config-${digestOf(keyOf(metadata))}`;
}

async function applyAs(
  { config, run }: Caller,
  kind: Kind,
  { name, namespace }: AttachmentRef,
  metadata: object,
  spec?: object,
): Promise<void> {
  await run.client.json({
    method: 'PATCH',
    path: withQuery(objectPath(kind, { name, namespace }), { fieldManager: markOf(config), force: true }),
    contentType: 'application/apply-patch+yaml',
    body: { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name, namespace, ...metadata }, spec },
  });
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A map may also have fields of other managers. */
function holds(actual: unknown, wanted: unknown): boolean {
  if (!isMap(wanted)) return sameJson(actual, wanted);
  return Object.entries(wanted).every(([key, value]) => holds(isMap(actual) ? actual[key] : undefined, value));
}

function kindOf(ref: AttachmentRef): Kind {
  return attachableKinds[ref.kind] ?? Alert;
}

/** Returns why it could not be done, if so. */
async function attach(
  pass: Pass,
  { ref, annotations = {}, spec }: Attachment,
  live: Foreign | undefined,
): Promise<string | undefined> {
  const { config } = pass;
  const kind = kindOf(ref);
  const mark = markOf(config);
  if (live === undefined && kind !== Alert) return undefined;
  const isOurs =
    live?.metadata.annotations?.[mark] ??
    live?.metadata.ownerReferences?.some(({ uid }) => uid === config.metadata.uid);
  if (live && kind === Alert && !isOurs) return `the Alert ${keyOf(ref)} belongs to someone else`;

  const marked = { ...annotations, [mark]: digestOf([annotations, spec]) };
  if (holds(live?.metadata.annotations, marked) && holds(live?.spec, spec ?? {})) return undefined;
  try {
    // With the uid, a source that has just been deleted is not made anew.
    await applyAs(pass, kind, ref, { uid: live?.metadata.uid, annotations: marked }, spec);
    return undefined;
  } catch (error) {
    if (!(error instanceof KubeError) || !hasCode(error, 403, 404, 422)) throw error;
    return `the ${ref.kind} ${keyOf(ref)} cannot be written (is its CRD installed?): ${error.message}`;
  }
}

export async function detach(pass: Caller, ref: AttachmentRef): Promise<void> {
  const { config, run } = pass;
  const kind = attachableKinds[ref.kind];
  const live = kind && (await run.client.find(kind, ref));
  if (!kind || live?.metadata.annotations?.[markOf(config)] === undefined) return;
  const { uid } = live.metadata;
  if (kind === Alert) await run.client.delete(kind, ref, { uid });
  else await applyAs(pass, kind, ref, { uid });
}

/** Sets what the spec asks of other objects, and undoes what it no longer asks. Returns what could not be done. */
export async function reconcileAttachments(pass: Pass): Promise<string[] | Outcome> {
  const { config, run, tenant } = pass;
  const problems: string[] = [];
  const allowed: Attachment[] = [];
  for (const attachment of wantedAttachments(config)) {
    const { ref, field } = attachment;
    const action = `${field} changes the ${ref.kind} ${keyOf(ref)}, which`;
    if (ref.namespace === tenant.namespace || tenant.trusted) allowed.push(attachment);
    // Going on would sync the very commits that were meant to be held back.
    else if (field === 'suspendGitPulls') return tenant.forbid(action);
    else problems.push(tenant.refusal(action));
  }
  const refs = allowed.map(({ ref }) => ref);
  const recorded = run.status.attachments ?? [];
  for (const ref of recorded) if (!refs.some((wanted) => sameJson(wanted, ref))) await detach(pass, ref);
  // On record first, so that a crash leaves nothing behind that is never undone.
  if (!sameJson(refs, recorded)) await run.checkpoint('Attach', { attachments: refs.length > 0 ? refs : undefined });

  for (const attachment of allowed) {
    const { ref, field } = attachment;
    const live = await run.client.find(kindOf(ref), ref);
    const pin = field === 'suspendGitPulls' && live && isPinned(live) ? pinOf(ref.kind, live) : undefined;
    const problem = await attach(pass, typeof pin === 'object' ? { ...attachment, ...pin } : attachment, live);
    if (problem !== undefined) problems.push(`${field}: ${problem}`);
  }
  return problems;
}

/** Changes the config's suspension of its source for a pin. Call it only once `reconcileAttachments` has allowed that. */
export async function pinLostSource(pass: Pass, loss: string): Promise<Outcome> {
  const suspension = wantedAttachments(pass.config).find(({ field }) => field === 'suspendGitPulls');
  const live = suspension && (await pass.run.client.find(kindOf(suspension.ref), suspension.ref));
  if (!suspension || !live) return retry(artifactLost, loss);
  const pin = pinOf(suspension.ref.kind, live);
  const obstacle = typeof pin === 'string' ? pin : await attach(pass, { ...suspension, ...pin }, live);
  const prospect =
    obstacle === undefined
      ? 'It is now pinned to its revision, and Flux rebuilds the artifact once nobody else suspends it'
      : `Flux rebuilds none while it is suspended, and ${obstacle}. Unset suspendGitPulls to sync what it holds now`;
  return retry(artifactLost, `${loss}. ${prospect}`);
}
