// Decides how a zone is signed in this run, and which records follow from that.
import { hash } from 'node:crypto';
import { sameJson, stalled, type Outcome, type Run } from '@trimtab/reconcile-kit';
import type { RecordData } from '@trimtab/zone-data/record-data';
import type { ZoneCompiler } from '@trimtab/zone-data/zone-compiler';
import { signingState, type SigningState } from '../api/dnssec.ts';
import { isRecordId } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import { ensureKeys, keySecretName, type Keys } from '../dnssec/key-secret.ts';
import { dnskeyOf, dsOf, tagOf } from '../dnssec/keys.ts';
import { POLL_MS, type ParentAnswer } from '../dnssec/parent-checks.ts';
import { DAY_MS, keysForParent, nextState, RENEW_WHEN_LEFT_MS, validityOf } from '../dnssec/plan.ts';
import type { Signing } from '../dnssec/signatures.ts';
import type { TermContext } from '../leader/context.ts';
import type { Publication } from '../leader/publication.ts';
import { delegationsOf, dsInOwnParent } from './delegations.ts';

/** With these a zone asks its parent to remove its DS (RFC 8078, section 4). */
const DELETE = { CDS: '\0\0\0\0\0', CDNSKEY: '\0\0\x03\0\0' };

export interface SigningPlan {
  readonly state?: SigningState | undefined;
  readonly signing?: Signing | undefined;
  /** No new version may be served: it could not be signed, and the parent may have a DS. */
  readonly isFrozen?: boolean;
  readonly problem?: Outcome | undefined;
  /** Why the parent could not be asked. */
  readonly parentProblem?: string | undefined;
  readonly nextRolloverAt?: number | undefined;
  readonly recheckAfterMs?: number;
}

export const isSwitchedOff = (policy: string | undefined): boolean => [undefined, 'none', 'insecure'].includes(policy);

export const awaitsParent = (phase: string | undefined): boolean =>
  phase === 'AwaitingNewDs' || phase === 'AwaitingNoDs';

function askParent(
  zone: Zone,
  { waitUntil = '' }: SigningState,
  publication: Publication,
  run: Run<Zone>,
  context: TermContext,
): ParentAnswer | undefined {
  const [{ name }, now] = [publication.content.compiler.apex, run.now().getTime()];
  const own = zone.spec.dnssec?.parentalAgents?.length ? undefined : dsInOwnParent(zone, name, now, context);
  if (own) return own === 'unsure' ? undefined : own;
  const end = Date.parse(waitUntil);
  return publication.parentCheck.answerFor(zone, name, run.requested ? now : end <= now ? end : 0);
}

function keysLost(zone: Zone, state: SigningState, { all }: Keys): Outcome {
  const tags = state.dnskeys.filter((key) => !all.some(({ publicKey }) => publicKey === key)).map(tagOf);
  const message = [
    `The Secret ${keySecretName(zone)} lacks the private key ${tags.join(' and ')}.`,
    `The zone is served as it was last signed, with no change, and that expires at ${state.signaturesExpireAt}.`,
    'Put the Secret back. Otherwise remove the DS from the parent, and set dnssecPolicy to none',
  ];
  return stalled('KeysLost', message.join(' '));
}

/** A status from a backup may name only keys that have since been retired. The Secret's numbers tell that from a loss. */
function caughtUp(recorded: SigningState | undefined, { all }: Keys): SigningState | undefined {
  const [oldest] = all;
  if (
    !recorded ||
    !oldest ||
    oldest.number <= (recorded.keyNumber ?? Infinity) ||
    all.some(({ publicKey }) => recorded.dnskeys.includes(publicKey))
  )
    return recorded;
  const dnskeys = all.map(({ publicKey }) => publicKey);
  return { ...recorded, dnskeys, phase: dnskeys.length > 1 ? 'Introducing' : 'Signed', waitUntil: undefined };
}

export async function planSigning(
  zone: Zone,
  publication: Publication,
  run: Run<Zone>,
  context: TermContext,
): Promise<SigningPlan> {
  const recorded = signingState.safeParse(zone.status?.dnssec).data;
  const { dnssecPolicy, dnssec } = zone.spec;
  // A mistyped policy must not take a zone's signatures away.
  const isWanted = dnssecPolicy === 'default' || (recorded !== undefined && !isSwitchedOff(dnssecPolicy));
  if (!isWanted && !recorded) return {};

  const keys = await ensureKeys({ zone, state: recorded, isWanted, run, secrets: context.secrets });
  const before = caughtUp(recorded, keys);
  const parent = before && awaitsParent(before.phase) ? askParent(zone, before, publication, run, context) : undefined;
  const { compiler } = publication.content;
  const [now, wasServed] = [run.now().getTime(), zone.status?.serial !== undefined];
  const jitterMs = (hash('sha256', zone.metadata.uid, 'buffer').readUInt8() / 256) * DAY_MS;
  const servedKeys = publication.servedSigning?.keys.map(({ publicKey }) => publicKey);
  const state = nextState({
    ...{ zone: compiler.apex.name, before, isWanted, wasServed, jitterMs, now },
    keys: keys.all.map(({ publicKey }) => publicKey),
    isEverywhere: sameJson(servedKeys, before?.dnskeys) && context.term.publications.isEverywhere(publication),
    longestTtl: compiler.longestTtl,
    parent: parent && 'sets' in parent ? parent : undefined,
    assumedDsTtl: dnssec?.parentDsTtl ?? DAY_MS / 1000,
  });
  if (!state) return { problem: keys.problem, isFrozen: isWanted && !wasServed };

  const { nextRolloverAt } = keys;
  const times = [
    Date.parse(state.signaturesExpireAt) - RENEW_WHEN_LEFT_MS - jitterMs,
    Date.parse(state.waitUntil ?? ''),
    nextRolloverAt ?? NaN,
    now + (awaitsParent(state.phase) ? POLL_MS : DAY_MS),
    // The new phase may have something to do at once.
    state.phase === before?.phase ? NaN : now + 1,
  ];
  const plan = {
    ...{ state, nextRolloverAt, recheckAfterMs: Math.min(...times.filter((time) => time > now)) - now },
    parentProblem: parent && 'problem' in parent ? parent.problem : undefined,
  };
  const inUse = state.dnskeys.flatMap((key) => keys.all.find(({ publicKey }) => publicKey === key) ?? []);
  if (inUse.length < state.dnskeys.length) return { ...plan, isFrozen: true, problem: keysLost(zone, state, keys) };
  const keyNumber = Math.max(...inUse.map(({ number }) => number));
  return {
    ...plan,
    state: { ...state, keyNumber },
    problem: keys.problem,
    signing: { keys: inUse, ...validityOf(state) },
  };
}

function keyRecords(state: SigningState, compiler: ZoneCompiler): RecordData[] {
  const { name: owner, records } = compiler.apex;
  const own = state.dnskeys.map(dnskeyOf);
  const set = (type: string, values: string[]): RecordData[] =>
    values.length === 0 ? [] : [{ owner, type, ttl: records[0]?.ttl, values }];
  // While a zone has another signer's key, a CDS for ours alone would have the parent drop that signer's DS.
  const isShared = compiler
    .at(owner)
    .some(({ id, data }) => isRecordId(id) && data.type === 'DNSKEY' && data.values.some((key) => !own.includes(key)));
  const named = isShared ? [] : keysForParent(state);
  const isEnding = state.phase === 'AwaitingNoDs' && !isShared;
  return [
    ...set('DNSKEY', own),
    ...set('CDS', isEnding ? [DELETE.CDS] : named.map((key) => dsOf(owner, key))),
    ...set('CDNSKEY', isEnding ? [DELETE.CDNSKEY] : named.map(dnskeyOf)),
  ];
}

/** Puts the zone's keys and its children's delegations into its compiled content. */
export function addSigningRecords({ state }: SigningPlan, publication: Publication, context: TermContext): void {
  const { content } = publication;
  const delegations = state ? delegationsOf(publication, context) : new Map<Zone, RecordData[]>();
  publication.children = new Set(delegations.keys().map(({ metadata }) => metadata.uid));
  content.setGenerated(state ? [...keyRecords(state, content.compiler), ...[...delegations.values()].flat()] : []);
}
