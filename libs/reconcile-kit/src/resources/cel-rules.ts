/** Rules that the API server checks, each with its message, for a schema's `.meta()`. */
export function celRules(...pairs: [rule: string, message: string][]): Record<string, unknown> {
  return { 'x-kubernetes-validations': pairs.map(([rule, message]) => ({ rule, message })) };
}
