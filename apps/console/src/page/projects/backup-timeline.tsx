import { Group, Stack, Text } from '@mantine/core';
import type { Backup } from '@trimtab/console-core';
import type { ReactNode } from 'react';
import { Time } from '../components/values.tsx';
import { useNow } from './now.ts';

export const startOf = ({ status, metadata }: Backup): string => status?.startTime ?? metadata.creationTimestamp;

interface TimelineProps {
  backups: readonly Backup[];
  recoverableFrom: string | undefined;
}

/** The recoverable window as a band, and each backup as a dot. The text and the table beside it say the same. */
export function BackupTimeline({ backups, recoverableFrom }: TimelineProps): ReactNode {
  const now = useNow();
  const times = [...backups.map(startOf), ...(recoverableFrom ? [recoverableFrom] : [])].map(Date.parse);
  if (times.length === 0) return null;
  const first = Math.min(...times, now - 1000);
  const shareAt = (time: string): number => Math.min(1, (Date.parse(time) - first) / (now - first));
  const percent = (share: number): string => `${1.5 + 97 * share}%`;
  return (
    <Stack gap={0}>
      <svg role="img" aria-label="The recoverable window and the backups, up to now" width="100%" height={32}>
        <line
          x1={percent(0)}
          x2={percent(1)}
          y1={16}
          y2={16}
          stroke="var(--mantine-color-gray-5)"
          strokeDasharray="3 4"
        />
        {recoverableFrom && (
          <line
            x1={percent(shareAt(recoverableFrom))}
            x2={percent(1)}
            y1={16}
            y2={16}
            stroke="var(--mantine-color-teal-5)"
            strokeWidth={10}
            strokeLinecap="round"
          />
        )}
        {backups.map((backup) => (
          <circle
            key={backup.metadata.uid}
            cx={percent(shareAt(startOf(backup)))}
            cy={16}
            r={7}
            stroke="var(--mantine-color-body)"
            strokeWidth={2}
            fill={`var(--mantine-color-${backup.status?.phase === 'Failed' ? 'red' : 'indigo'}-6)`}
          >
            <title>{backup.metadata.name}</title>
          </circle>
        ))}
      </svg>
      <Group justify="space-between">
        <Text size="xs" c="dimmed">
          <Time value={first} />
        </Text>
        <Text size="xs" c="dimmed">
          Now
        </Text>
      </Group>
    </Stack>
  );
}
