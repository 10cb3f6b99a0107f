import { randomBytes } from 'node:crypto';
import type { Logger } from 'pino';
import type { Clock } from '../time/clock.ts';
import type { LeaseBoard } from './lease-board.ts';
import type { Ownership } from './ownership.ts';

export interface LeaseTiming {
  /** How long others wait before they take a silent replica's work. Default 15 s; rounded up to whole seconds. */
  durationMs: number;
  /** How long a replica works on without a renewal. It must be shorter than the duration. Default 10 s. */
  renewDeadlineMs: number;
  /** Default 2 s. */
  renewEveryMs: number;
}

export interface ElectionParts {
  replica: string;
  board: LeaseBoard;
  ownership: Ownership;
  timing: LeaseTiming;
  drainMs: number;
  clock: Clock;
  log: Logger;
}

export interface Election {
  /** Each step is repeated in a loop of its own: at every renewal period, and at once on news. */
  readonly steps: readonly (() => Promise<void>)[];
  /** Lets the others take over at once. Called after all work and all steps have ended. */
  resign(): Promise<void>;
}

/** Unique even among processes on one host, and across restarts of one pod. */
export function newIdentity(replica: string): string {
  return `${replica}_${randomBytes(6).toString('hex')}`;
}
