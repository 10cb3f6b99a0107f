export const storeKinds = [
  'vault',
  'aws-secrets-manager',
  'aws-parameter-store',
  'gcp-secret-manager',
  'gcp-parameter-manager',
  'azure-key-vault',
  'azure-app-configuration',
  'kubernetes',
] as const;

export type StoreKind = (typeof storeKinds)[number];

export interface Rates {
  readonly read: number;
  readonly write: number;
  /** Reads of a value alone, where they have a quota of their own. */
  readonly access?: number;
}

/** What is known of a store without loading its SDK. */
export interface StoreRules {
  readonly title: string;
  readonly name: RegExp;
  readonly nameRule: string;
  readonly ignoresCase?: boolean;
  readonly maxBytes: number;
  /** The name and our mark count toward `maxBytes`. */
  readonly countsName?: boolean;
  readonly refusesEmpty?: boolean;
  readonly refusedText?: string;
  /** Requests a second, below the account's default quota. */
  readonly rates: Rates;
  /** A name may have `/` between folders. */
  readonly hasFolders?: boolean;
  /** For a store whose quota is by the hour or the day, which a check each minute would spend. */
  readonly leastCheckIntervalMs?: number;
}

export const storeRules: Record<StoreKind, StoreRules> = {
  vault: {
    title: 'Vault',
    name: /^[\p{L}\p{N}_/-]{1,512}$/u,
    nameRule: '1 to 512 letters, digits and "_-/"',
    hasFolders: true,
    maxBytes: 500 * 1024,
    rates: { read: Infinity, write: Infinity },
  },
  'aws-secrets-manager': {
    title: 'AWS Secrets Manager',
    name: /^[\w/+=.@-]{1,512}$/,
    nameRule: '1 to 512 ASCII letters, digits and "/_+=.@-"',
    hasFolders: true,
    maxBytes: 65_536,
    refusesEmpty: true,
    rates: { read: 1000, write: 40 },
  },
  'aws-parameter-store': {
    title: 'SSM Parameter Store',
    name: /^(?!\/(aws|ssm))(?=.{1,900}$)(\/[\w.-]+){1,15}$/i,
    nameRule: 'up to 900 ASCII letters, digits and "_.-" in up to 15 levels, not starting with "aws" or "ssm"',
    maxBytes: 4096,
    refusesEmpty: true,
    refusedText: '{{',
    rates: { read: 30, write: 3 },
  },
  'gcp-secret-manager': {
    title: 'GCP Secret Manager',
    name: /^[\w-]{1,255}$/,
    nameRule: '1 to 255 ASCII letters, digits, "_" and "-"',
    maxBytes: 65_536,
    refusesEmpty: true,
    rates: { read: 9, write: 9, access: 1000 },
  },
  'gcp-parameter-manager': {
    title: 'GCP Parameter Manager',
    name: /^[\w-]{1,63}$/,
    nameRule: '1 to 63 ASCII letters, digits, "_" and "-"',
    maxBytes: 2 ** 20,
    refusesEmpty: true,
    rates: { read: 9, write: 9 },
  },
  'azure-key-vault': {
    title: 'Azure Key Vault',
    name: /^[A-Za-z0-9-]{1,127}$/,
    nameRule: '1 to 127 ASCII letters, digits and "-"',
    ignoresCase: true,
    maxBytes: 25 * 1024,
    rates: { read: 300, write: 25 },
  },
  'azure-app-configuration': {
    title: 'Azure App Configuration',
    name: /^[^%\p{Cc}]+$/u,
    nameRule: 'any characters but "%"',
    maxBytes: 10_000,
    countsName: true,
    rates: { read: 8, write: 8 },
    leastCheckIntervalMs: 3_600_000,
  },
  kubernetes: {
    title: 'Kubernetes',
    name: /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/,
    nameRule: 'up to 253 lower-case letters, digits, "-" and "."',
    maxBytes: 2 ** 20,
    rates: { read: 200, write: 50 },
  },
};

/** Kubernetes fills Secrets of these types with a credential, or takes them for one. */
export const tokenTypes = ['kubernetes.io/service-account-token', 'bootstrap.kubernetes.io/token'];

/** Two names with the same canonical form are one secret to the store. */
export function canonicalName(kind: StoreKind, name: string): string {
  return storeRules[kind].ignoresCase ? name.toLowerCase() : name;
}

const markBytes = 512;

/** Why the store would refuse this, if it would. A disabled key has no value to check. */
export function violation(kind: StoreKind, name: string, value: string | undefined): string | undefined {
  const rules = storeRules[kind];
  if (!rules.name.test(name)) return `${rules.title} takes names of ${rules.nameRule}`;
  if (value === undefined) return undefined;
  if (!value.isWellFormed()) return 'the value is not valid Unicode';
  if (value === '' && rules.refusesEmpty) return `${rules.title} takes no empty value`;
  if (rules.refusedText !== undefined && value.includes(rules.refusedText)) {
    return `${rules.title} takes no value with "${rules.refusedText}"`;
  }
  const room = rules.maxBytes - (rules.countsName ? Buffer.byteLength(name) + markBytes : 0);
  return Buffer.byteLength(value) > room ? `${rules.title} takes values of up to ${room} bytes` : undefined;
}
