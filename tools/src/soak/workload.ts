import type { Moves } from './dice.ts';

/** Changes one domain at random, and remembers what it has asked for. */
export interface Workload {
  /** The mean pause between two moves. */
  readonly pauseMs: number;
  readonly moves: Moves;
  setUp(): Promise<void>;
  /** Ends whatever goes on between the moves. */
  rest?(): Promise<void>;
  /** Throws unless the real servers hold just what was asked for. Returns what it compared. */
  verify(): Promise<string>;
  /** Deletes its resources but not their namespace, which would take any orphan along. */
  tearDown(): Promise<void>;
}
