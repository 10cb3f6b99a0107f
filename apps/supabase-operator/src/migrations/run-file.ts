import pg from 'pg';
import { AnswerTooLargeError, type Session } from '../sql/session.ts';
import type { SqlFile } from './folder.ts';
import { splitStatements, type Statement } from './statements.ts';

/** Postgres refused a file, and would again. */
export class FileFailure extends Error {
  readonly path: string;

  constructor(path: string, message: string) {
    super(message);
    this.path = path;
  }
}

/** Postgres refuses these inside a transaction. */
const needsNoTransaction =
  /^((create (unique )?|drop )index concurrently|reindex .*concurrently|vacuum|cluster|alter system|(create|drop) database)\b/;
const isCommit = /^(commit|end)( work| transaction)?$/;
const isRollback = /^(rollback|abort)( work| transaction)?$/;
/** The first line by which the CLI's generated migrations ask for no transaction. */
const noTransactionMark = /^-- pg-delta: transaction=false\r?\n/;

/** A lost connection, a deadlock, a lock's time-out, a shutdown, or a primary that has just become a replica. */
const passingCodes = /^(08|40|55P03|57P0|25006|53300)/;

function lineOf({ text, line, firstWordLine }: Statement, error: Error): number {
  const position = error instanceof pg.DatabaseError ? error.position : undefined;
  if (position === undefined) return firstWordLine;
  // Postgres counts characters, and JavaScript the halves of some.
  const before = text[Symbol.iterator]().take(Number(position) - 1);
  return line + before.reduce((count, character) => count + Number(character === '\n'), 0);
}

/** Throws again what may pass by itself, unless that would run statements a second time. */
function failureOf(error: unknown, path: string, statement: Statement | undefined, keptUntil?: number): FileFailure {
  const isRefusal = error instanceof pg.DatabaseError && !passingCodes.test(error.code ?? '');
  const isFinal = isRefusal || error instanceof AnswerTooLargeError || keptUntil !== undefined;
  if (!isFinal || !(error instanceof Error)) throw error;
  const place = statement ? `${path}, line ${lineOf(statement, error)}` : path;
  const hint = error instanceof pg.DatabaseError && error.hint ? ` ${error.hint}` : '';
  const rest =
    keptUntil === undefined
      ? 'Nothing of this file or after it was applied.'
      : `The file cannot run in one transaction, so its statements up to line ${keptUntil} stay applied.`;
  return new FileFailure(path, `${place}: ${error.message.slice(0, 1000)}.${hint} ${rest}`);
}

/**
 * Runs a file and `record` in one transaction, so that it is applied once whenever the operator dies. A file that commits
 * in its middle, or that has a statement which no transaction may hold, runs in as few as it can.
 */
export async function runFile(
  session: Session,
  { path, sql }: SqlFile,
  record: (statements: string[]) => Promise<unknown>,
): Promise<void> {
  const all = splitStatements(sql);
  const statements = all.filter(({ head, text }) => head !== '' || !/^(--|\/\*)/.test(text));
  if (isCommit.test(statements.at(-1)?.head ?? '')) statements.pop();
  const hasTransaction = !noTransactionMark.test(sql);
  let isOpen = false;
  let current: Statement | undefined;
  let keptUntil: number | undefined;

  async function setOpen(wanted: boolean): Promise<void> {
    if (wanted !== isOpen) await session.execute(wanted ? 'begin' : 'commit');
    if (isOpen && !wanted) keptUntil = current?.firstWordLine;
    isOpen = wanted;
  }

  try {
    for (const statement of statements) {
      const isInTransaction = hasTransaction && !needsNoTransaction.test(statement.head);
      await setOpen(isInTransaction);
      current = statement;
      await session.execute(statement.text);
      if (!isInTransaction || isCommit.test(statement.head)) keptUntil = statement.firstWordLine;
      if (isCommit.test(statement.head) || isRollback.test(statement.head)) isOpen = false;
    }
    await setOpen(true);
    // A file may have changed its role or its settings, as each one from pg_dump does.
    await session.execute('reset session authorization; reset role; reset all');
    await record(all.map(({ text }) => text));
    await session.execute('commit');
  } catch (error) {
    throw failureOf(error, path, current, keptUntil);
  }
}
