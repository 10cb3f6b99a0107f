import { KubeError, type FailureStatus } from './errors.ts';

export interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

/** Reads one event per line. A last line with no end was cut off: the next watch delivers its event again. */
export async function readWatchEvents<T>(
  text: AsyncIterable<string>,
  request: string,
  onEvent: (event: WatchEvent<T>) => void,
): Promise<void> {
  let unfinished = '';
  for await (const chunk of text) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + (lines[0] ?? '');
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      const event = JSON.parse(line) as WatchEvent<T> | { type: 'ERROR'; object: FailureStatus };
      if (event.type === 'ERROR') throw new KubeError(request, event.object);
      onEvent(event);
    }
  }
}
