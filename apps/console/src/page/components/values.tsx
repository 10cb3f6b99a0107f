import { Button, Code, CopyButton, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';

const dateAndTime = new Intl.DateTimeFormat(undefined, {
  ...{ year: 'numeric', month: 'short', day: 'numeric' },
  ...{ hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23', timeZoneName: 'short' },
});

/** In the browser's time zone, which it names. */
export function Time({ value }: { value: string | number | undefined }): ReactNode {
  const date = new Date(value ?? NaN);
  if (Number.isNaN(date.getTime())) return value;
  return (
    <time dateTime={date.toISOString()} title={date.toISOString()}>
      {dateAndTime.format(date)}
    </time>
  );
}

export function bytes(count: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, count)) / 10));
  const amount = (count / 1024 ** power).toLocaleString('en', { maximumFractionDigits: 1 });
  return `${amount} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power] ?? ''}`;
}

/** Text as it is. It wraps, so that it needs no scrolling. */
export function Preformatted({ children }: { children: string }): ReactNode {
  return (
    <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
      {children}
    </Code>
  );
}

export function Copyable({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <Stack gap={4} role="group" aria-label={label}>
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" fw={600}>
          {label}
        </Text>
        <CopyButton value={value}>
          {({ copied, copy }) => (
            <Button size="compact-xs" variant="default" miw={60} aria-label={`Copy ${label}`} onClick={copy}>
              {copied ? 'Copied' : 'Copy'}
            </Button>
          )}
        </CopyButton>
      </Group>
      <Preformatted>{value}</Preformatted>
    </Stack>
  );
}
