// The steps of signing a zone, rolling its key and ceasing to sign it. Pure.
// In a rollover both keys sign everything (RFC 6781, section 4.1.3), so any mix of cached records validates.
import { timestamp } from '@trimtab/reconcile-kit';
import type { DomainName } from '@trimtab/zone-data/names';
import type { Rdata } from '@trimtab/zone-data/rdata/rdata';
import type { SigningState } from '../api/dnssec.ts';
import { dsOf, type PublicKey } from './keys.ts';

export const DAY_MS = 86_400_000;
const VALIDITY_MS = 21 * DAY_MS;
/** Leaves a week for the controller to be away, and a week for someone to notice. */
export const RENEW_WHEN_LEFT_MS = 14 * DAY_MS;
/** For resolvers whose clocks are behind. */
const BACKDATE_MS = 3_600_000;
/** No resolver keeps a record for longer. */
const LONGEST_CACHE_SECONDS = 7 * 86_400;

/** What the parent's servers say of the zone's DS records. */
export interface ParentDs {
  /** One set for each server. */
  readonly sets: readonly (readonly Rdata[])[];
  readonly ttl: number | undefined;
  readonly askedAt: number;
}

export interface SigningFacts {
  readonly zone: DomainName;
  readonly before: SigningState | undefined;
  readonly isWanted: boolean;
  /** The keys that can sign, the newest last. */
  readonly keys: readonly PublicKey[];
  /** Resolvers may hold unsigned answers. */
  readonly wasServed: boolean;
  /** Every server has the zone as `before` signs it. */
  readonly isEverywhere: boolean;
  readonly longestTtl: number;
  readonly parent: ParentDs | undefined;
  readonly assumedDsTtl: number;
  /** How much earlier than it must this zone is signed again, so that not all zones are at once. */
  readonly jitterMs: number;
  readonly now: number;
}

/** With a margin for transfers and clocks. */
function afterTtl(now: number, ttl: number): number {
  return now + Math.min(ttl, LONGEST_CACHE_SECONDS) * 1100 + 2000;
}

function enter(state: SigningState, phase: SigningState['phase'], more: Partial<SigningState> = {}): SigningState {
  return { ...state, phase, waitUntil: undefined, dsTtl: undefined, ...more };
}

function withTtls(state: SigningState, { longestTtl, now }: SigningFacts): SigningState {
  if (longestTtl >= state.longestTtl) return { ...state, longestTtl };
  const cachedUntil = Math.max(afterTtl(now, state.longestTtl), Date.parse(state.cachedUntil ?? '') || 0);
  return { ...state, longestTtl, cachedUntil: timestamp(cachedUntil) };
}

/** The parent may name a key only when no resolver can hold an answer that lacks it. */
function introduce(state: SigningState, { isEverywhere, now }: SigningFacts): SigningState {
  if (state.waitUntil === undefined) {
    const until = Math.max(afterTtl(now, state.longestTtl), Date.parse(state.cachedUntil ?? '') || 0);
    return isEverywhere ? { ...state, waitUntil: timestamp(until) } : state;
  }
  return now < Date.parse(state.waitUntil)
    ? state
    : enter(state, state.dnskeys.length > 1 ? 'AwaitingNewDs' : 'Signed');
}

/** Returns `over` once every server of the parent has had such a set for as long as resolvers keep the old one. */
function awaitParent(
  state: SigningState,
  facts: SigningFacts,
  isGood: (set: readonly Rdata[]) => boolean,
): SigningState | 'over' {
  const { parent, assumedDsTtl, now } = facts;
  if (!parent) return state;
  const dsTtl = parent.ttl === undefined ? state.dsTtl : Math.max(parent.ttl, state.dsTtl ?? 0);
  if (!parent.sets.every(isGood)) return { ...state, dsTtl, waitUntil: undefined };
  if (state.waitUntil === undefined)
    return { ...state, dsTtl, waitUntil: timestamp(afterTtl(now, dsTtl ?? assumedDsTtl)) };
  return parent.askedAt < Date.parse(state.waitUntil) ? state : 'over';
}

function step(state: SigningState, facts: SigningFacts): SigningState | undefined {
  const { zone, isWanted, keys, now } = facts;
  const { phase, dnskeys } = state;
  if (!isWanted) {
    const next =
      phase === 'AwaitingNoDs' ? awaitParent(state, facts, (set) => set.length === 0) : enter(state, 'AwaitingNoDs');
    return next === 'over' ? undefined : next;
  }
  if (phase === 'AwaitingNoDs') return enter(state, 'Introducing');
  if (!canSign(state, keys)) return state;
  if (phase === 'Introducing') return introduce(state, facts);
  if (phase === 'Signed') {
    const newest = keys.at(-1) ?? '';
    return dnskeys.includes(newest) ? state : enter(state, 'Introducing', { dnskeys: [...dnskeys, newest] });
  }
  const newest = dnskeys.at(-1) ?? '';
  const namesIt = (set: readonly Rdata[]): boolean =>
    set.includes(dsOf(zone, newest)) || set.includes(dsOf(zone, newest, 4));
  const next = awaitParent(state, facts, (set) => set.length === 0 || namesIt(set));
  return next === 'over' ? enter(state, 'Signed', { dnskeys: [newest], lastKeyRollover: timestamp(now) }) : next;
}

export function canSign({ dnskeys }: SigningState, keys: readonly PublicKey[]): boolean {
  return dnskeys.every((key) => keys.includes(key));
}

/** Nothing stands for a zone that is not signed. */
export function nextState(facts: SigningFacts): SigningState | undefined {
  const { before, isWanted, keys, wasServed, longestTtl, jitterMs, now } = facts;
  const signaturesExpireAt = timestamp(now + VALIDITY_MS);
  if (!before) {
    // After unsigned answers, no key may be offered to the parent yet. With no history, any of them may be the parent's.
    const dnskeys = keys.slice(wasServed ? -1 : 0);
    const phase = wasServed || dnskeys.length > 1 ? 'Introducing' : 'Signed';
    return isWanted && keys.length > 0 ? { phase, dnskeys, signaturesExpireAt, longestTtl } : undefined;
  }
  const state = step(withTtls(before, facts), facts);
  if (!state || !canSign(state, keys)) return state;
  const leftMs = Date.parse(state.signaturesExpireAt) - now;
  // The second is a time from a clock that was ahead.
  const isGood = leftMs > RENEW_WHEN_LEFT_MS + jitterMs && leftMs < VALIDITY_MS + BACKDATE_MS;
  return isGood ? state : { ...state, signaturesExpireAt };
}

/** In Unix seconds. */
export function validityOf({ signaturesExpireAt }: SigningState): { inception: number; expiration: number } {
  const expiresAt = Date.parse(signaturesExpireAt);
  return { inception: (expiresAt - VALIDITY_MS - BACKDATE_MS) / 1000, expiration: expiresAt / 1000 };
}

/** The keys that the parent may name now. */
export function keysForParent({ phase, dnskeys }: SigningState): PublicKey[] {
  if (phase === 'AwaitingNoDs') return [];
  return phase === 'Introducing' ? dnskeys.slice(0, -1) : dnskeys.slice(-1);
}
