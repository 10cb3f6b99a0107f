/** The bytes of heap that survive a garbage collection. Contenders are started with `--expose-gc`. */
export function heapInUse(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}
