import type { KeyName, Keys } from '../api/key-names.ts';

type Rule = [pattern: RegExp, requirement: string];

const line = (least: number, most = 1000): RegExp => new RegExp(`^[^\\p{Cc}\\uFFFD]{${least},${most}}$`, 'u');
const anyLine: Rule = [line(1), 'one line of UTF-8 text, of at most 1000 characters'];
const atLeast = (least: number): Rule => [line(least), `one line of ${least} to 1000 characters`];
const ascii = (length: number): Rule => [new RegExp(`^[ -~]{${length}}$`), `exactly ${length} ASCII characters`];
const jwt: Rule = [/^[\w-]{1,500}\.[\w-]{1,1000}\.[\w-]{1,500}$/, 'a JWT'];

const rules: Partial<Record<KeyName, Rule>> = {
  'postgres-password': anyLine,
  'jwt-secret': atLeast(32),
  'anon-key': jwt,
  'service-role-key': jwt,
  'publishable-key': [/^sb_publishable_[\w-]{20,200}$/, '`sb_publishable_` and 20 or more base64url characters'],
  'secret-key': [/^sb_secret_[\w-]{20,200}$/, '`sb_secret_` and 20 or more base64url characters'],
  'dashboard-username': [/^[^\p{Cc}:#][^\p{Cc}:]{0,199}$/u, 'one line with no colon'],
  'dashboard-password': anyLine,
  'vault-root-key': [/^[0-9a-fA-F]{64}$/, '64 hexadecimal characters'],
  'secret-key-base': atLeast(64),
  'realtime-encryption-key': ascii(16),
  'pooler-encryption-key': ascii(32),
  'meta-crypto-key': atLeast(32),
  's3-access-key-id': anyLine,
  's3-secret-access-key': anyLine,
};

export interface SuppliedKeys {
  keys: Partial<Keys>;
  /** Names that mean nothing to the operator. */
  ignored: string[];
}

/** A value from a file or from `echo` ends in a line break, which no key can hold. */
export function readSuppliedKeys(data: Record<string, string>): SuppliedKeys {
  const known = Object.entries(data).filter(([name]) => Object.hasOwn(rules, name));
  return {
    keys: Object.fromEntries(known.map(([name, value]) => [name, value.replace(/^\uFEFF|(?<![\r\n])[\r\n]+$/g, '')])),
    ignored: Object.keys(data).filter((name) => !Object.hasOwn(rules, name)),
  };
}

/** What is wrong with these keys, in words that quote none of them. */
export function keyProblems(keys: Partial<Keys>): string[] {
  return Object.entries(keys).flatMap(([name, value]) => {
    const rule = rules[name as KeyName];
    return rule && !rule[0].test(value) ? [`${name} must be ${rule[1]}`] : [];
  });
}
