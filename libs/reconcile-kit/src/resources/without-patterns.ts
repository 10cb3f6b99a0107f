/** How the API server quotes a regular expression, and what is left to say without it. */
const quotations: [quotation: RegExp, words: string][] = [
  [/ \(regex used for validation is '[^']*'\)/g, ''],
  [/,? regex used for validation is '[^']*'/g, ''],
  [/quantities must match the regular expression '[^']*'/g, 'a quantity must be a number and a unit, such as 10Gi'],
  [/ in body should match '[^']*'/g, ' has the wrong format'],
];

/** A refusal by the API server without its regular expressions, which help no one who reads it in a status. */
export function withoutPatterns(message: string): string {
  return quotations.reduce((text, [quotation, words]) => text.replace(quotation, words), message);
}
