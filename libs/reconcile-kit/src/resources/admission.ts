// Checks that the API server makes on apply, and that spare the objects which it has stored already.
import { z } from 'zod';

export interface AdmissionRule {
  /** CEL on `self`, which is true for a good value. */
  rule: string;
  message: string;
  /** CEL that gives a more exact message. Where it gives an empty one, `message` is used. */
  messageExpression?: string;
  /** The field below `self` that a refusal names, such as `.ingress.host`. */
  fieldPath?: string;
  /** The fields below `self` that the rule reads, such as `ingress.host`. Default: all of `self`. */
  reads?: string[];
}

/** What `admissionRules` and `textMatching` add to a JSON schema, and `toCrd` takes out again. */
interface Marked {
  'x-admission-rules'?: AdmissionRule[];
  patternErrorMessage?: string;
  pattern?: string;
  'x-kubernetes-validations'?: object[];
}

/**
 * Rules for a schema's `.meta()` that hold for new and changed values only. A stored object that breaks one can still
 * be edited elsewhere, given a status and deleted. In a list that has no keys, put the rule on the list, not its items.
 */
export function admissionRules(...rules: AdmissionRule[]): Record<string, unknown> {
  return { 'x-admission-rules': rules };
}

/**
 * Text that must match a pattern, and is refused with `message` by both zod and the API server, neither of which then
 * prints the pattern. The API server budgets CEL for the worst case, so give the text and the lists around it a `.max()`.
 */
export function textMatching(pattern: RegExp, message: string): z.ZodString {
  return z.string().regex(pattern, message).meta({ patternErrorMessage: message });
}

/**
 * The API server checks new values against `strict`, and a run parses with `lenient`. Use it to tighten a field of a
 * released resource, where a stricter parse would stall objects that work.
 */
export function stricterOnApply<Lenient extends z.ZodType>(lenient: Lenient, strict: z.ZodType): Lenient {
  return lenient.meta({ ...z.toJSONSchema(strict, { target: 'openapi-3.0', io: 'input' }) });
}

/** The CEL for `pattern.test(text)`. */
export function celMatches(text: string, pattern: RegExp | string): string {
  return `${text}.matches(${JSON.stringify(typeof pattern === 'string' ? pattern : pattern.source)})`;
}

/**
 * Kubernetes spares unchanged values by itself, but before 1.33 not in a write to the status, where it checks the spec's
 * rules too. Two values with an undeclared or mistyped field cannot be compared, which is an error with `self` on the
 * left and "unequal" with it on the right. Inside a list such an error counts as equal, so the stored object is spared.
 */
function sparingUnchanged({ rule, reads, ...rest }: AdmissionRule): object {
  const paths = reads?.map((path) => path.replace(/^|\./g, '.?'));
  const isUnchanged = paths
    ? ['oldSelf.hasValue()', ...paths.map((path) => `[self${path}] == [oldSelf${path}]`)].join(' && ')
    : '[optional.of(self)] == [oldSelf]';
  return { rule: `${isUnchanged} || (${rule})`, optionalOldSelf: true, ...rest };
}

/** Writes a schema's admission rules and worded pattern as CEL. The items of a list without keys have no `oldSelf`. */
export function withCelRules(schema: Record<string, unknown>, hasOldSelf: boolean): Record<string, unknown> {
  const { 'x-admission-rules': given = [], patternErrorMessage: message, ...plain }: Marked = schema;
  const { pattern, ...withoutPattern } = plain;
  const isWorded = message !== undefined && pattern !== undefined;
  const rules: AdmissionRule[] = isWorded ? [{ rule: celMatches('self', pattern), message }, ...given] : given;
  if (rules.length === 0) return plain;
  const written = rules.map(hasOldSelf ? sparingUnchanged : ({ reads: _, ...rule }) => rule);
  return {
    ...(isWorded ? withoutPattern : plain),
    'x-kubernetes-validations': [...written, ...(plain['x-kubernetes-validations'] ?? [])],
  };
}
