import { useInterval } from '@mantine/hooks';
import { useState } from 'react';

/** The time, which moves once a second. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useInterval(() => setNow(Date.now()), 1000, { autoInvoke: true });
  return now;
}
