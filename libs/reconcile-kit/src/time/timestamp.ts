/** A time as Kubernetes writes it: RFC 3339, in whole seconds. In a reconciler, pass `run.now()`. */
export function timestamp(time: Date | number = Date.now()): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}
