/** A time, by default now, in the form that Kubernetes writes: RFC 3339, in whole seconds. */
export function timestamp(epochMs: number = Date.now()): string {
  return new Date(epochMs).toISOString().replace(/\.\d+Z$/, 'Z');
}
