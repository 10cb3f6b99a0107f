// What a zone's status says of its signing. Pure.
import { timestamp, type Finding } from '@trimtab/reconcile-kit';
import type { DomainName } from '@trimtab/zone-data/names';
import { spellValues } from '@trimtab/zone-data/record-data';
import type { DnssecStatus, SigningState } from '../api/dnssec.ts';
import type { Zone } from '../api/zone.ts';
import { ALGORITHM, dsOf, tagOf } from '../dnssec/keys.ts';
import { DAY_MS, keysForParent } from '../dnssec/plan.ts';
import { noteIfAny } from '../objects/conditions.ts';
import { isSwitchedOff, type SigningPlan } from './signing.ts';

/** The chart's alert has the same threshold. */
const WARN_WHEN_LEFT_MS = 10 * DAY_MS;

export function dnssecStatusOf(
  { spec }: Zone,
  name: DomainName,
  { state, nextRolloverAt }: SigningPlan,
): DnssecStatus | undefined {
  if (!state) return spec.dnssecPolicy === undefined ? undefined : { signed: false };
  // A first key's DS is shown at once, and the condition says from when it may be used.
  const keys = state.phase === 'Introducing' && state.dnskeys.length === 1 ? state.dnskeys : keysForParent(state);
  const values = keys.map((key) => dsOf(name, key));
  return {
    ...state,
    signed: true,
    dsRecords: spellValues({ type: 'DS', values }).map((data) => `${name}. IN DS ${data}`),
    keyTag: tagOf(keys.at(-1) ?? state.dnskeys[0] ?? ''),
    algorithm: ALGORITHM.name,
    nextKeyRollover: nextRolloverAt === undefined ? undefined : timestamp(nextRolloverAt),
  };
}

function nextStep({ phase, dnskeys, waitUntil }: SigningState, parentProblem: string | undefined): string {
  const newest = tagOf(dnskeys.at(-1) ?? '');
  if (phase === 'Signed') return `The key ${newest} signs the zone. Its parent needs status.dnssec.dsRecords`;
  if (phase === 'Introducing') {
    const wait = waitUntil === undefined ? 'every server has it, and caches have expired' : waitUntil;
    return `The key ${newest} is new. Do not give the parent its DS until ${wait}`;
  }
  if (parentProblem !== undefined)
    return `The parent could not be asked for the DS: ${parentProblem}. See dnssec.parentalAgents`;
  if (phase === 'AwaitingNoDs')
    return waitUntil === undefined
      ? 'The zone stays signed until its parent has no DS for it. Remove that'
      : `The parent has no DS. Signing ends at ${waitUntil}`;
  return waitUntil === undefined
    ? `Replace the parent's DS by status.dnssec.dsRecords, which names the new key ${newest}`
    : `The parent needs the old key no more. That goes at ${waitUntil}`;
}

export function signingFindings(
  { spec: { dnssecPolicy } }: Zone,
  { state, problem, parentProblem }: SigningPlan,
  now: number,
): Finding[] {
  const isKnown = dnssecPolicy === 'default' || isSwitchedOff(dnssecPolicy);
  const unknown = `There is no policy ${dnssecPolicy ?? ''}. Set dnssecPolicy to default or none`;
  if (!state) {
    const cause = isKnown ? problem : { reason: 'UnknownPolicy', message: unknown };
    return cause ? [{ type: 'Signed', status: false, reason: cause.reason, message: cause.message }] : [];
  }
  const { phase, signaturesExpireAt } = state;
  const leftMs = Date.parse(signaturesExpireAt) - now;
  const message = nextStep(state, parentProblem) + (isKnown ? '' : `. ${unknown}`);
  const warning = `The signatures cannot be renewed, and validating resolvers refuse the zone from ${signaturesExpireAt}`;
  return [
    leftMs > 0
      ? { type: 'Signed', status: true, reason: phase, message }
      : { type: 'Signed', status: false, reason: 'SignaturesExpired', message: warning },
    ...noteIfAny('SignaturesExpiring', 'NotRenewed', leftMs < WARN_WHEN_LEFT_MS ? [warning] : []),
  ];
}
