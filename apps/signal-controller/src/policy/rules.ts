export const requiredRules = ['environment', 'severity', 'priority'] as const;
export const rules = [...requiredRules, 'labels', 'cluster'] as const;
export type Rule = (typeof rules)[number];

/** For each rule: its value in a list of one, an empty list if it is undefined, or why evaluating it failed. */
export type RuleResults = Record<Rule, unknown[] | { error: string }>;

export const entryPackage = 'trimtab_entry';

/** An entry point cannot name a rule that is absent, but a comprehension can. `every_rule` parses the input only once. */
export const entryModule: string = [
  `package ${entryPackage}`,
  ...rules.map((rule) => `${rule} := [value | value := data.signalprocessing.${rule}]`),
  `every_rule := {${rules.map((rule) => `"${rule}": ${rule}`).join(', ')}}`,
].join('\n');
