export { benchOptions, type BenchOptions } from './options.ts';
export { inPool } from './pool.ts';
export { Report, type Target } from './report.ts';
export { interleave, median, percentile, secondsOf } from './samples.ts';
