export const code = (text: string): string => `\`${text}\``;

export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

export function page(title: string, source: string, ...blocks: string[]): string {
  const note = `<!-- Generated from ${source} by \`npm run generate\`. -->`;
  return `${[note, `# ${title}`, ...blocks].join('\n\n')}\n`;
}
