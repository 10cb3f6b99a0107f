/** The sum of a metric's series that have these labels, in Prometheus' text format. */
export function sumMetric(text: string, name: string, labels: Record<string, string> = {}): number {
  return text
    .split('\n')
    .filter((line) => line.startsWith(`${name}{`) || line.startsWith(`${name} `))
    .filter((line) => Object.entries(labels).every(([label, value]) => line.includes(`${label}="${value}"`)))
    .reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(' '))), 0);
}

/** The name and labels of each series in Prometheus' text format. */
export function seriesIn(text: string): string[] {
  return text.match(/^\w+(\{.*\})?(?= )/gm) ?? [];
}
