import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const sampleEveryMs = 20;

/** A child, or a scratch file, may be gone by the time that it is read. */
function unlessGone(read: () => number): number {
  try {
    return read();
  } catch (error) {
    if (!['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return 0;
  }
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** What the process holds now, or with `VmHWM` the most that it has held. */
export function residentMiB(pid: number, field: 'VmRSS' | 'VmHWM' = 'VmRSS'): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) / 1024;
}

function childrenMiB(pid: number): number {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
  const command = (each: number): string => readFileSync(`/proc/${each}/cmdline`, 'utf8');
  // Between fork and exec, a child shows its parent's pages as its own.
  return sum(children.map((child) => unlessGone(() => (command(child) === command(pid) ? 0 : residentMiB(child)))));
}

function folderMiB(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return sum(files.map((file) => unlessGone(() => statSync(join(folder, file)).size))) / 2 ** 20;
}

/** The most that a process and its children held during `work`. The chart's scratch volume is memory, so it counts too. */
export async function peakMiB(pid: number, scratch: string, work: () => Promise<unknown>): Promise<number> {
  let peak = 0;
  const sample = (): void => {
    peak = Math.max(peak, residentMiB(pid) + childrenMiB(pid) + unlessGone(() => folderMiB(scratch)));
  };
  // Once unguarded, so that a kernel that lists no children is an error and not a low figure.
  sample();
  const timer = setInterval(() => unlessGone(() => (sample(), 0)), sampleEveryMs);
  await work().finally(() => clearInterval(timer));
  return Math.max(peak, residentMiB(pid, 'VmHWM'));
}
