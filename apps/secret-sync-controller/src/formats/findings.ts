/** Something to tell the author of a file. It names the place and the cause, and never quotes a value. */
export interface Finding {
  readonly file?: string;
  readonly line?: number;
  readonly message: string;
  /** Keys may be missing that nobody meant to remove, so nothing is pruned. */
  readonly holdsPruning?: boolean;
}

export type Warn = (message: string, line?: number, effect?: Pick<Finding, 'holdsPruning'>) => void;

/** Refuses a whole file. The message is ours: a parser's own text may quote the input. */
export class FileError extends Error {
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

export function describeFinding({ file, line, message }: Finding): string {
  if (file === undefined) return message;
  return line === undefined ? `${file}: ${message}` : `${file}:${line}: ${message}`;
}
