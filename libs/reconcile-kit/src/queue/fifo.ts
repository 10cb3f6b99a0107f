interface Link<T> {
  value: T;
  previous?: Link<T> | undefined;
  next?: Link<T> | undefined;
}

/**
 * A first-in, first-out set. A plain `Set` keeps the same order, but finding its first item
 * steps over every item deleted before it, which makes draining a long one quadratic.
 */
export class FifoSet<T> {
  readonly #links = new Map<T, Link<T>>();
  #first: Link<T> | undefined;
  #last: Link<T> | undefined;

  get size(): number {
    return this.#links.size;
  }

  has(value: T): boolean {
    return this.#links.has(value);
  }

  find(matches: (value: T) => boolean): T | undefined {
    for (let link = this.#first; link; link = link.next) if (matches(link.value)) return link.value;
    return undefined;
  }

  /** A value that is present keeps its place. */
  add(value: T): void {
    if (this.#links.has(value)) return;
    const link: Link<T> = { value, previous: this.#last };
    if (this.#last) this.#last.next = link;
    this.#first ??= link;
    this.#last = link;
    this.#links.set(value, link);
  }

  delete(value: T): void {
    const link = this.#links.get(value);
    if (link === undefined) return;
    if (link.previous) link.previous.next = link.next;
    else this.#first = link.next;
    if (link.next) link.next.previous = link.previous;
    else this.#last = link.previous;
    this.#links.delete(value);
  }

  shift(): T | undefined {
    const first = this.#first;
    if (first) this.delete(first.value);
    return first?.value;
  }
}
