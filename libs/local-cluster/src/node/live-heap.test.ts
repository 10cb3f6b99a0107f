import { once } from 'node:events';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { execa, execaNode } from 'execa';

// Each line of input makes 16 MiB of objects and 16 MiB of buffers. They stay in use if the line is `leak`.
const program = `
  const leaked = [];
  readline.createInterface(process.stdin).on('line', (line) => {
    leaked.push([Array.from({ length: 2 ** 21 }, Math.random), Buffer.alloc(2 ** 24)]);
    if (line !== 'leak') leaked.pop();
    console.log('made');
  });`;

it('counts what a process has leaked, and not its garbage', async () => {
  const child = execa('node', ['--inspect=127.0.0.1:0', '--eval', program], { reject: false });
  try {
    const [address] = /127\.0\.0\.1:\d+/.exec(String(await once(child.stderr, 'data')));
    async function mibAfter(line) {
      child.stdin.write(`${line}\n`);
      await once(child.stdout, 'data');
      const script = join(import.meta.dirname, 'live-heap.ts');
      const { stdout } = await execaNode(script, [address], { nodeOptions: ['--conditions=@trimtab/source'] });
      return Number(stdout) / 2 ** 20;
    }
    const first = await mibAfter('drop');
    expect((await mibAfter('drop')) - first).toBeCloseTo(0, 0);
    expect((await mibAfter('leak')) - first).toBeCloseTo(32, 0);
  } finally {
    child.kill();
    await child;
  }
});
