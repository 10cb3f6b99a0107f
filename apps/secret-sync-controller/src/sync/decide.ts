import { isDeepStrictEqual } from 'node:util';
import { type Wanted } from '../plan/wanted.ts';
import type { Stored, Structure } from '../stores/store.ts';

export interface Policy {
  readonly owner: string;
  /** `false`: a value that is in the store stays as it is. */
  readonly triggerUpdate: boolean;
  readonly overwriteUnmanaged: boolean;
  /** Says why this many keys may not be pruned now, if so. */
  readonly refusePruning?: (count: number) => string | undefined;
}

export type Step =
  | { readonly action: 'none' | 'create' | 'update' | 'mark' | 'restore' | 'disable' | 'leave-different' }
  | { readonly action: 'refuse'; readonly reason: string };

type Goal = Pick<Wanted, 'value' | 'disabled' | 'json' | 'structure' | 'keepsAllBut' | 'prunesKeys'>;

/** The next step toward one wanted secret. After `mark` or `restore`, read again and ask again. */
export function decide(wanted: Goal, stored: Stored | undefined, policy: Policy): Step {
  if (stored === undefined) return { action: wanted.disabled ? 'none' : 'create' };
  if (stored.owner !== undefined && stored.owner !== policy.owner) {
    return { action: 'refuse', reason: `belongs to the config ${stored.owner}` };
  }
  if (wanted.structure?.type !== undefined && wanted.structure.type !== stored.type) {
    return {
      action: 'refuse',
      reason: `has the type ${stored.type ?? ''}, which cannot change; delete it to have it made anew`,
    };
  }
  const live = stored.value !== undefined || stored.opaque === true;
  const structure = structureFor(wanted, stored);
  const equal = structure
    ? isDeepStrictEqual(structure.fields, stored.fields)
    : stored.value !== undefined && isSameValue(wanted, stored.value);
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
  if (equal && !stored.isUnfinished && hasLabels(stored, structure)) return { action: 'none' };
  const gone = wanted.prunesKeys
    ? Object.keys(stored.fields ?? {}).filter((key) => !Object.hasOwn(structure?.fields ?? {}, key))
    : [];
  const reason = policy.refusePruning?.(gone.length);
  return reason === undefined ? { action: 'update' } : { action: 'refuse', reason };
}

/** What to write. Only a secret that is ours already keeps other keys, so one with more of them is not adopted unasked. */
export function structureFor({ structure, keepsAllBut }: Goal, { fields = {}, owner }: Stored): Structure | undefined {
  if (!structure || !keepsAllBut || owner === undefined) return structure;
  const kept = Object.entries(fields).filter(([key]) => !keepsAllBut.includes(key));
  return { ...structure, fields: { ...(Object.fromEntries(kept) as Record<string, string>), ...structure.fields } };
}

function hasLabels({ labels }: Stored, structure: Structure | undefined): boolean {
  return structure?.labels === undefined || isDeepStrictEqual(structure.labels, labels);
}

function isSameValue({ value, json }: Pick<Wanted, 'value' | 'json'>, stored: string): boolean {
  if (value === stored || !json) return value === stored;
  try {
    return isDeepStrictEqual(JSON.parse(value), JSON.parse(stored));
  } catch {
    return false;
  }
}
