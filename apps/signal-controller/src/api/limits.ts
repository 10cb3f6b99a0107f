const mostEntries = 100;

/** The start of a text, with no half of a character at its end. */
export function cut(text: string, length: number): string {
  return text.slice(0, length).toWellFormed();
}

/** Others' labels and annotations, cut so that a signal stays far below etcd's limit. Empty maps are left out. */
export function capped(map: Record<string, string> = {}, valueLength: number): Record<string, string> | undefined {
  const names = Object.keys(map).sort().slice(0, mostEntries);
  if (names.length === 0) return undefined;
  return Object.fromEntries(names.map((name) => [cut(name, 317), cut(map[name] ?? '', valueLength)]));
}
