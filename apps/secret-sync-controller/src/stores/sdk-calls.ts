import { deadline } from '@trimtab/reconcile-kit';
import { StoreError, type Call } from './store.ts';

export const requestTimeoutMs = 30_000;
/** For a listing whose pages must all be fetched in one call. */
export const listingTimeoutMs = 300_000;

/** Gives each of an SDK's requests a deadline, and turns its errors into ours. The SDK's own retries must be off. */
export function sdkCall(call: Call, translate: (error: Error) => StoreError, timeoutMs = requestTimeoutMs): Call {
  return (kind, send) =>
    call(kind, async (pass) => {
      const { signal, clear } = deadline(timeoutMs, 'the request', pass);
      try {
        return await send(signal);
      } catch (error) {
        pass.throwIfAborted();
        throw error instanceof StoreError ? error : translate(error as Error);
      } finally {
        clear();
      }
    });
}

export interface Page<Item> {
  readonly items: readonly Item[];
  readonly next: string | null | undefined;
}

/** All pages or an error, never a part. */
export async function allPages<Item>(fetch: (token: string | undefined) => Promise<Page<Item>>): Promise<Item[]> {
  const pages = [await fetch(undefined)];
  for (let token = pages[0]?.next; token; token = pages.at(-1)?.next) pages.push(await fetch(token));
  return pages.flatMap(({ items }) => items);
}
