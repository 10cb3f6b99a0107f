import { parseQuantity, type Quantity } from '@trimtab/reconcile-kit/objects';

/** The operator would refuse a size past the class's limit too, but only after the spec is saved. */
function overLimit(amount: string, limit: Quantity | undefined): string | undefined {
  const isOver = limit !== undefined && (parseQuantity(amount) ?? 0n) > (parseQuantity(limit) ?? 0n);
  return isOver ? `The project's class allows at most ${limit}.` : undefined;
}

export function problemOfMembers(text: string | undefined, limit?: number): string | undefined {
  if (text === undefined) return undefined;
  return /^[1-9]\d*$/.test(text) ? overLimit(text, limit) : 'Give a whole number, from 1.';
}

export function problemOfCpu(text: string | undefined, limit?: Quantity): string | undefined {
  if (text === undefined) return undefined;
  return (parseQuantity(text) ?? 0n) > 0n
    ? overLimit(text, limit)
    : 'Give cores, such as 2 or 0.5, or thousandths, such as 500m.';
}

/** Kubernetes would take a bare 20 for bytes, and 512m for half of one. */
export function problemOfBytes(text: string | undefined, limit?: Quantity): string | undefined {
  if (text === undefined) return undefined;
  return /^\d+(\.\d+)?[MGT]i?$/.test(text)
    ? overLimit(text, limit)
    : 'Give a number and a unit, such as 20Gi or 512Mi.';
}
