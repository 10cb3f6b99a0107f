import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { TestNode } from '@trimtab/testbed';

export interface Writer {
  /** Each row that the server confirmed, when, and that server's address and clock. */
  acknowledged: { number: number; at: number; by: string; serverTime: number }[];
  stop: () => Promise<unknown>;
}

/** A client in the cluster's network that keeps inserting into the table `written`. */
export function startWriter(node: TestNode, url: string, { firstNumber = 1, pauseMs = 100 } = {}): Writer {
  const { program, args, env } = node.inside(['node', join(import.meta.dirname, '..', 'fixtures', 'writer.mjs')]);
  const child = spawn(program, args, {
    env: { ...process.env, ...env, DATABASE_URL: url, FIRST_NUMBER: String(firstNumber), PAUSE_MS: String(pauseMs) },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  const acknowledged: Writer['acknowledged'] = [];
  createInterface(child.stdout).on('line', (line) => {
    const [number, by = '', serverTime] = line.split(' ');
    acknowledged.push({ number: Number(number), at: performance.now(), by, serverTime: Number(serverTime) });
  });
  return {
    acknowledged,
    stop() {
      child.stdin.end();
      return ended;
    },
  };
}
