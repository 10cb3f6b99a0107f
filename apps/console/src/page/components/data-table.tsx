import { Group, Pagination, Stack, Table, Text, TextInput } from '@mantine/core';
import { useMemo, type ReactNode } from 'react';
import { useSearch } from '../navigation/search.ts';
import { Notice } from './notices.tsx';

interface TableProps<Row> {
  /** Such as `Projects`. */
  label: string;
  rows: readonly Row[];
  keyOf: (row: Row) => string;
  /** By their headings. */
  columns: Record<string, (row: Row) => ReactNode>;
  empty: ReactNode;
}

const pageSize = 50;

export function PlainTable<Row>({ label, rows, keyOf, columns, empty }: TableProps<Row>): ReactNode {
  if (rows.length === 0) return <Notice>{empty}</Notice>;
  return (
    <Table className="cards" aria-label={label} highlightOnHover>
      <Table.Thead>
        <Table.Tr>
          {Object.keys(columns).map((heading) => (
            <Table.Th key={heading}>{heading}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row) => (
          <Table.Tr key={keyOf(row)}>
            {Object.entries(columns).map(([heading, cell]) => (
              <Table.Td key={heading} data-label={heading}>
                <div>{cell(row)}</div>
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

/**
 * A table of any length, with a search and pages. Both are in the URL, so a view has one such table. `textOf` gives what a
 * row is found by, and also sorted by.
 */
export function DataTable<Row>({
  rows,
  textOf,
  ...table
}: TableProps<Row> & { textOf: (row: Row) => string }): ReactNode {
  const [{ find = '', page }, change] = useSearch();
  const sorted = useMemo(
    () => rows.map((row) => ({ row, text: textOf(row).toLowerCase() })).sort((a, b) => (a.text < b.text ? -1 : 1)),
    [rows, textOf],
  );
  if (rows.length === 0) return <Notice>{table.empty}</Notice>;
  const words = find.toLowerCase().split(/\s+/);
  const found = sorted.filter(({ text }) => words.every((word) => text.includes(word)));
  const pages = Math.ceil(found.length / pageSize);
  const number = Math.max(1, Math.min(Math.trunc(Number(page)) || 1, pages));
  const shown = found.slice((number - 1) * pageSize, number * pageSize).map(({ row }) => row);
  return (
    <Stack gap="xs">
      <Group justify="space-between" wrap="nowrap">
        {/* The URL follows a moment later, and a field that waited for it would lose its cursor. */}
        <TextInput
          type="search"
          aria-label={`Search ${table.label.toLowerCase()}`}
          placeholder="Search"
          w={320}
          defaultValue={find}
          onChange={({ target }) => change({ find: target.value, page: undefined })}
        />
        <Text role="status" size="sm" c="dimmed" style={{ whiteSpace: 'nowrap' }}>
          {found.length.toLocaleString('en')} of {rows.length.toLocaleString('en')}
        </Text>
      </Group>
      <PlainTable {...table} rows={shown} empty={`Nothing matches "${find}".`} />
      <Pagination
        total={pages}
        value={number}
        hideWithOnePage
        onChange={(next) => change({ page: String(next) })}
        getControlProps={(control) => ({ 'aria-label': `${control} page` })}
      />
    </Stack>
  );
}
