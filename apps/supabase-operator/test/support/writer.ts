import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { TestNode } from '@trimtab/testbed';

export interface Writer {
  /** Each row that the server confirmed, and when. */
  acknowledged: { number: number; at: number }[];
  stop: () => Promise<unknown>;
}

/** A client in the cluster's network that keeps inserting into the table `written`. */
export function startWriter(node: TestNode, url: string): Writer {
  const { program, args, env } = node.inside(['node', join(import.meta.dirname, '..', 'fixtures', 'writer.mjs')]);
  const child = spawn(program, args, {
    env: { ...process.env, ...env, DATABASE_URL: url },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  const acknowledged: Writer['acknowledged'] = [];
  createInterface(child.stdout).on('line', (line) =>
    acknowledged.push({ number: Number(line), at: performance.now() }),
  );
  return {
    acknowledged,
    stop() {
      child.stdin.end();
      return ended;
    },
  };
}
