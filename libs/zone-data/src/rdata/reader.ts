import { InvalidData } from '../names.ts';

/** A name has at most this many labels, so more pointers than that are a loop. */
const MAX_STEPS = 256;

/** Reads one record's data. It may lie in a message, whose earlier names it can point to. */
export class Reader {
  readonly #bytes: Buffer;
  readonly #end: number;
  #offset: number;

  constructor(bytes: Buffer, start = 0, end: number = bytes.length) {
    this.#bytes = bytes;
    this.#offset = start;
    this.#end = end;
  }

  get isAtEnd(): boolean {
    return this.#offset === this.#end;
  }

  take(length: number): Buffer {
    if (this.#offset + length > this.#end) throw new InvalidData('its data ends too early');
    return this.#bytes.subarray(this.#offset, (this.#offset += length));
  }

  rest(): Buffer {
    return this.take(this.#end - this.#offset);
  }

  uint(bytes: number): number {
    return this.take(bytes).readUIntBE(0, bytes);
  }

  /** Reads again and again, until the data ends. */
  each<T>(read: () => T): T[] {
    const all: T[] = [];
    while (!this.isAtEnd) all.push(read());
    return all;
  }

  labels(): Buffer[] {
    const labels: Buffer[] = [];
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- After a pointer, another reader goes on.
    let reader: Reader = this;
    for (let step = 0; step < MAX_STEPS; step += 1) {
      const length = reader.uint(1);
      if (length === 0) return labels;
      if (length < 0xc0) labels.push(reader.take(length));
      else reader = new Reader(this.#bytes, (length - 0xc0) * 256 + reader.uint(1));
    }
    throw new InvalidData('a name in it never ends');
  }
}
