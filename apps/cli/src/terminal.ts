/** Something that the user can put right. It is printed without a stack trace. */
export class UserError extends Error {}

/** Progress goes to standard error, so that a command's own output can be piped. */
export function announce(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** A message may quote a tenant's text, which must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

/** Lines up the columns. The last is not padded. */
export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const line = (row: readonly string[]): string =>
    row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return rows.map((row) => (indent + line(row)).trimEnd()).join('\n');
}

/** How the user runs this program, for the commands that it suggests. */
export const commands = process.env.TRIMTAB_INSTALLED
  ? { up: 'trimtab up', down: 'trimtab down', trimtab: 'trimtab' }
  : { up: 'npm start', down: 'npm stop', trimtab: 'npm run -s cluster --' };
