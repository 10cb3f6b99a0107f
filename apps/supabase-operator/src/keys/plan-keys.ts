import type { Rotations } from '../api/instance-record.ts';
import {
  asymmetricApiKeys,
  costlyKeys,
  encryptionKeys,
  generators,
  irreplaceableKeys,
  legacyApiKeys,
  opaqueApiKeys,
  type KeyName,
  type Keys,
} from '../api/key-names.ts';
import { connectionUrl, encodePassword, type DatabaseAddress } from '../stack/database-address.ts';
import { keyProblems } from './supplied-keys.ts';
import { isIssuedBy, keySets, newOpaqueKey, newSigningKey, signWithKey, signWithSecret } from './tokens.ts';

export interface KeyFacts {
  stored: Partial<Keys>;
  supplied: Partial<Keys>;
  /** A database was already set up with keys of this instance. */
  hasData: boolean;
  /** The stored keys are a backup's, whose data is about to be loaded. */
  isRestoring?: boolean;
  /** The owner accepts new values for keys that were lost. */
  replaceLost?: boolean | undefined;
  rotationsAsked: Rotations;
  rotationsDone: Rotations;
  asymmetric: boolean;
  apiUrl: string;
  database: DatabaseAddress;
  now: Date;
}

export type KeyPlan =
  | { type: 'keys'; keys: Keys; rotations: Rotations; notices: string[] }
  | { type: 'lost'; missing: KeyName[] }
  | { type: 'invalid'; problems: string[] };

const rotatedBy: Record<keyof Rotations, KeyName[]> = {
  jwtSecret: ['jwt-secret', 'signing-key'],
  databasePassword: ['postgres-password'],
  dashboardPassword: ['dashboard-password'],
  apiKeys: ['publishable-key', 'secret-key'],
};

function entries<T extends object>(object: T): [keyof T, T[keyof T]][] {
  return Object.entries(object) as [keyof T, T[keyof T]][];
}

function missingKeys({ stored, supplied, replaceLost }: KeyFacts): KeyName[] {
  const needed = [...irreplaceableKeys, ...(replaceLost ? [] : costlyKeys)];
  return needed.filter((name) => !stored[name] && !supplied[name]);
}

function rotate({ rotationsAsked, rotationsDone, supplied }: KeyFacts): {
  retired: KeyName[];
  rotations: Rotations;
  notices: string[];
} {
  const [retired, notices, rotations]: [KeyName[], string[], Rotations] = [[], [], { ...rotationsDone }];
  for (const [request, names] of entries(rotatedBy)) {
    const asked = rotationsAsked[request] ?? 0;
    if (asked <= (rotationsDone[request] ?? 0)) continue;
    const dependants = request === 'jwtSecret' ? entries(legacyApiKeys).map(([name]) => name) : [];
    const pinned = [...names, ...dependants].find((name) => supplied[name] !== undefined);
    if (pinned) {
      notices.push(`keys.rotate.${request} has no effect while keys.secretRef supplies ${pinned}: change it there`);
    } else {
      retired.push(...names);
      rotations[request] = asked;
    }
  }
  return { retired, rotations, notices };
}

async function addAsymmetricKeys(keys: Keys, now: Date): Promise<void> {
  const isNewKey = keys['signing-key'] === undefined;
  const signingKey = (keys['signing-key'] ??= newSigningKey());
  for (const [name, prefix] of entries(opaqueApiKeys)) keys[name] ??= newOpaqueKey(prefix);
  for (const [name, role] of entries(asymmetricApiKeys)) {
    if (isNewKey || !keys[name]) keys[name] = await signWithKey(role, signingKey, now);
  }
  Object.assign(keys, keySets(signingKey, keys['jwt-secret']));
}

/** Decides what the instance's Secret holds. A stored key changes only on request, or when a supplied one differs. */
export async function planKeys(facts: KeyFacts): Promise<KeyPlan> {
  const { stored, supplied, hasData, now } = facts;
  const missing = hasData ? missingKeys(facts) : [];
  if (missing.length > 0) return { type: 'lost', missing };

  const replaced = encryptionKeys.filter((name) => stored[name] && supplied[name] && stored[name] !== supplied[name]);
  const problems = [
    ...keyProblems(supplied),
    ...(hasData || facts.isRestoring ? replaced : []).map(
      (name) => `${name} encrypts stored data, so it cannot be changed`,
    ),
  ];

  const { retired, rotations, notices } = rotate(facts);
  const kept = entries(stored).filter(([name, value]) => value && !retired.includes(name));
  const keys = { ...Object.fromEntries(kept), ...supplied } as Keys;
  for (const [name, generate] of entries(generators)) keys[name] ||= generate();

  for (const [name, role] of entries(legacyApiKeys)) {
    if (await isIssuedBy(keys['jwt-secret'], role, keys[name])) continue;
    if (supplied[name]) problems.push(`${name} must be a JWT for the role ${role}, signed with jwt-secret`);
    keys[name] = await signWithSecret(role, keys['jwt-secret'], now);
  }
  if (problems.length > 0) return { type: 'invalid', problems };

  // Key sets that are kept but unused must not hold on to a retired JWT secret.
  if (facts.asymmetric || stored['signing-key']) await addAsymmetricKeys(keys, now);
  keys['postgres-password-encoded'] = encodePassword(keys['postgres-password']);
  keys['database-url'] = connectionUrl(facts.database, facts.database.owner, keys['postgres-password-encoded']);
  keys['api-url'] = facts.apiUrl;
  return { type: 'keys', keys, rotations, notices };
}
