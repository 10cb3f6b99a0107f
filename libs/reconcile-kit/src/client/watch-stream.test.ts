import { Readable } from 'node:stream';
import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { readWatchEvents } from './watch-stream.ts';

async function read(chunks) {
  const events = [];
  await readWatchEvents(Readable.from(chunks), 'GET /things', (event) => events.push(event));
  return events;
}

it('gives every whole event, wherever the stream is split or cut off', async () => {
  const texts = fc.array(fc.string({ unit: 'binary' }), { maxLength: 6 });
  const property = fc.asyncProperty(texts, fc.array(fc.nat(300), { minLength: 1 }), async (notes, offsets) => {
    const events = notes.map((note) => ({ type: 'ADDED', object: { note: `${note}\n` } }));
    const stream = events.map((event) => `${JSON.stringify(event)}\n`).join('');
    const ends = offsets.toSorted((left, right) => left - right);
    const chunks = ends.map((end, index) => stream.slice(ends[index - 1] ?? 0, end));
    expect(await read(chunks)).toEqual(events.slice(0, chunks.join('').split('\n').length - 1));
  });
  await fc.assert(property, { seed: 1 });
});

it('turns an ERROR event into a typed error', async () => {
  const event = { type: 'ERROR', object: { code: 410, reason: 'Expired', message: 'too old' } };
  await expect(read([`${JSON.stringify(event)}\n`])).rejects.toMatchObject({ code: 410, reason: 'Expired' });
});

it('fails on a line that is not an event, rather than skip a change', async () => {
  await expect(read(['<html>\n'])).rejects.toThrow('JSON');
});
