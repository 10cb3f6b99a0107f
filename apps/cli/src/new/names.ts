import { UserError } from '../terminal.ts';

export interface OperatorNames {
  /** Of the package, the image, the Deployment and the manager. */
  name: string;
  group: string;
  kind: string;
  plural: string;
}

// These limits are Kubernetes' own, less what is appended: `-system` to a name, and `List` to a kind.
const rules: Record<keyof OperatorNames, { pattern: RegExp; longest: number; must: string }> = {
  name: {
    pattern: /^[a-z]([a-z0-9-]*[a-z0-9])?$/,
    longest: 56,
    must: 'lower-case letters, digits and hyphens that start with a letter, such as cache-operator',
  },
  group: {
    pattern: /^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/,
    longest: 189,
    must: 'a domain name in lower case, with a dot and no version, such as caches.example.com',
  },
  kind: {
    pattern: /^[A-Z][A-Za-z0-9]*$/,
    longest: 59,
    must: 'letters and digits that start with a capital, such as Cache',
  },
  plural: { pattern: /^[a-z][a-z0-9]*$/, longest: 63, must: 'lower-case letters and digits, such as caches' },
};

/** Unquoted in a manifest, each of these is a boolean, a number or nothing. */
const notText = /^(y|n|yes|no|on|off|true|false|null|e\d+)$/i;

function problemOf(field: keyof OperatorNames, value: string): string | undefined {
  const { pattern, longest, must } = rules[field];
  if (value.length > longest) return `is longer than ${longest} characters`;
  if (!pattern.test(value)) return `must be ${must}`;
  if (notText.test(value)) return 'is not read as text in YAML';
  if (field === 'name' && value === 'kube') return 'would put the operator into the namespace kube-system';
  if (field === 'group' && /(^|\.)(k8s|kubernetes)\.io$/.test(value)) return 'is reserved for Kubernetes itself';
  return undefined;
}

function kindOf(name: string): string {
  const words = name.replace(/-(operator|controller)$/, '').split('-');
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

function pluralOf(kind: string): string {
  const word = kind.toLowerCase();
  return /(s|x|z|ch|sh)$/.test(word) ? `${word}es` : `${word.replace(/(?<=[^aeiou])y$/, 'ie')}s`;
}

/** Derives what is not given: `cache-operator` has the kind `Cache`. Throws for a name that Kubernetes would refuse. */
export function operatorNames(name: string, given: Partial<Omit<OperatorNames, 'name'>>): OperatorNames {
  const { group = 'example.com', kind = kindOf(name), plural = pluralOf(kind) } = given;
  const names = { name, group, kind, plural };
  for (const [field, value] of Object.entries(names) as [keyof OperatorNames, string][]) {
    const problem = problemOf(field, value);
    const advice = field === 'name' || given[field] !== undefined ? '' : ` Give another with --${field}.`;
    if (problem) throw new UserError(`The ${field} ${JSON.stringify(value)} ${problem}.${advice}`);
  }
  return names;
}
