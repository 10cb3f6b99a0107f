import { availableParallelism, cpus } from 'node:os';
import { median } from './samples.ts';

export type Target = { atLeast: number } | { atMost: number };

function rounded(value: number): string {
  return value.toLocaleString('en', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

function withSpread(samples: readonly number[], unit: string): string {
  const spread = samples.length > 1 ? ` (${rounded(Math.min(...samples))}–${rounded(Math.max(...samples))})` : '';
  return `${rounded(median(samples))} ${unit}${spread}`;
}

function verdict(value: number, target: Target | undefined, unit: string): string {
  if (target === undefined) return '';
  const [sign, bound, isMet] =
    'atLeast' in target ? ['≥', target.atLeast, value >= target.atLeast] : ['≤', target.atMost, value <= target.atMost];
  return `${sign} ${bound}${unit}: ${isMet ? 'met' : '**missed**'}`;
}

/** A suite's results, as the Markdown table that docs/benchmarks.md holds: medians, with the lowest and highest run. */
export class Report {
  readonly #rows: string[][] = [];

  /** The ratio is the median of `ours` over the median of `baseline`. */
  ratio(measure: string, unit: string, ours: readonly number[], baseline: readonly number[], target?: Target): void {
    const ratio = median(ours) / median(baseline);
    const figures = [withSpread(ours, unit), withSpread(baseline, unit), `${rounded(ratio)}x`];
    this.#rows.push([measure, ...figures, verdict(ratio, target, 'x')]);
  }

  value(measure: string, unit: string, samples: readonly number[], target?: Target): void {
    this.#rows.push([measure, withSpread(samples, unit), '', '', verdict(median(samples), target, ` ${unit}`)]);
  }

  print(): void {
    const header = ['Measure', 'Trimtab', 'Baseline', 'Ratio', 'Target'];
    console.log(`\n${availableParallelism()} cores (${cpus()[0]?.model ?? 'unknown'}), Node ${process.version}\n`);
    for (const row of [header, header.map(() => '---'), ...this.#rows]) console.log(`| ${row.join(' | ')} |`);
  }
}
