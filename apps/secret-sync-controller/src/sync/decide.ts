import { isDeepStrictEqual } from 'node:util';
import type { Wanted } from '../plan/plan.ts';
import type { Stored } from '../stores/store.ts';

export interface Policy {
  readonly owner: string;
  /** `false`: a value that is in the store stays as it is. */
  readonly triggerUpdate: boolean;
  readonly overwriteUnmanaged: boolean;
}

export type Step =
  | { readonly action: 'none' | 'create' | 'update' | 'mark' | 'restore' | 'disable' | 'leave-different' }
  | { readonly action: 'refuse'; readonly reason: string };

/** The next step toward one wanted secret. After `mark` or `restore`, read again and ask again. */
export function decide(
  wanted: Pick<Wanted, 'value' | 'disabled' | 'json'>,
  stored: Stored | undefined,
  policy: Policy,
): Step {
  if (stored === undefined) return { action: wanted.disabled ? 'none' : 'create' };
  if (stored.owner !== undefined && stored.owner !== policy.owner) {
    return { action: 'refuse', reason: `belongs to the config ${stored.owner}` };
  }
  const live = stored.value !== undefined || stored.opaque === true;
  const equal = stored.value !== undefined && isSameValue(wanted, stored.value);
  if (wanted.disabled && !live) return { action: 'none' };

  const wouldChangeValue = live && (wanted.disabled === true || !equal);
  if (wouldChangeValue && !policy.triggerUpdate) return { action: 'leave-different' };

  if (stored.owner === undefined) {
    const nothingToLose = equal || (!live && !stored.withdrawn);
    if (!nothingToLose && !policy.overwriteUnmanaged) {
      const state = stored.withdrawn ? 'is disabled or deleted' : 'has another value';
      return { action: 'refuse', reason: `${state} and is not ours; set spec.overwriteUnmanaged to take it over` };
    }
    // Some stores take no tags on a withdrawn secret.
    return { action: stored.withdrawn ? 'restore' : 'mark' };
  }
  if (wanted.disabled) return { action: 'disable' };
  if (stored.withdrawn) return { action: 'restore' };
  return { action: equal ? 'none' : 'update' };
}

function isSameValue({ value, json }: Pick<Wanted, 'value' | 'json'>, stored: string): boolean {
  if (value === stored || !json) return value === stored;
  try {
    return isDeepStrictEqual(JSON.parse(value), JSON.parse(stored));
  } catch {
    return false;
  }
}
