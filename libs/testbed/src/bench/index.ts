export { benchOptions, type BenchOptions } from './options.ts';
export { inPool } from './pool.ts';
export { Report } from './report.ts';
export { interleave, percentile, secondsOf } from './samples.ts';
