import { FifoSet } from './fifo.ts';

/** A line in which tenants take turns, and each tenant's items are first in, first out. */
export class FairLine<T extends { tenant: string }> {
  readonly #byTenant = new Map<string, FifoSet<T>>();
  /** The tenants that have items, starting with the one whose turn it is. */
  readonly #turns = new FifoSet<string>();
  #size = 0;

  get size(): number {
    return this.#size;
  }

  /** An item that is present keeps its place. */
  add(item: T): void {
    const items = this.#byTenant.get(item.tenant) ?? new FifoSet<T>();
    if (items.has(item)) return;
    items.add(item);
    this.#byTenant.set(item.tenant, items);
    this.#turns.add(item.tenant);
    this.#size += 1;
  }

  delete(item: T): void {
    const items = this.#byTenant.get(item.tenant);
    if (!items?.has(item)) return;
    items.delete(item);
    this.#size -= 1;
    if (items.size > 0) return;
    this.#byTenant.delete(item.tenant);
    this.#turns.delete(item.tenant);
  }

  /** Takes the next item of the first tenant that `mayStart`. A tenant that is passed over keeps its place. */
  shift(mayStart: (tenant: string) => boolean): T | undefined {
    const tenant = this.#turns.find(mayStart);
    if (tenant === undefined) return undefined;
    const items = this.#byTenant.get(tenant);
    const item = items?.shift();
    this.#size -= 1;
    this.#turns.delete(tenant);
    if (items?.size) this.#turns.add(tenant);
    else this.#byTenant.delete(tenant);
    return item;
  }
}
