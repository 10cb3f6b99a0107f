import { Group, Pagination, Stack, Table, Text, TextInput } from '@mantine/core';
import { useCallback, useEffect, useMemo, useState, type ReactNode } from 'react';
import { useSearch } from '../navigation/search.ts';
import { KeepRow } from './action.tsx';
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

interface RowProps<Row> extends Pick<TableProps<Row>, 'columns'> {
  row: Row;
  onKeep: (row: Row | undefined) => void;
}

function TableRow<Row>({ row, columns, onKeep }: RowProps<Row>): ReactNode {
  const [isKept, setKept] = useState(false);
  const keep = useCallback(() => {
    setKept(true);
    return () => setKept(false);
  }, []);
  useEffect(() => {
    if (!isKept) return undefined;
    onKeep(row);
    return () => onKeep(undefined);
  }, [isKept, row, onKeep]);
  return (
    <Table.Tr>
      <KeepRow value={keep}>
        {Object.entries(columns).map(([heading, cell]) => (
          <Table.Td key={heading} data-label={heading}>
            <div>{cell(row)}</div>
          </Table.Td>
        ))}
      </KeepRow>
    </Table.Tr>
  );
}

export function PlainTable<Row>({ label, rows: given, keyOf, columns, empty }: TableProps<Row>): ReactNode {
  // Someone else's change may take a row off the page while its dialog is open, and what was typed would go with it.
  const [kept, setKept] = useState<Row>();
  const rows = kept === undefined || given.some((row) => keyOf(row) === keyOf(kept)) ? given : [...given, kept];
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
          <TableRow key={keyOf(row)} row={row} columns={columns} onKeep={setKept} />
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
  const words = find.toLowerCase().split(/\s+/);
  const found = sorted.filter(({ text }) => words.every((word) => text.includes(word)));
  const pages = Math.ceil(found.length / pageSize);
  const number = Math.max(1, Math.min(Math.trunc(Number(page)) || 1, pages));
  const shown = found.slice((number - 1) * pageSize, number * pageSize).map(({ row }) => row);
  return (
    <Stack gap="xs">
      {rows.length > 0 && (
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
      )}
      <PlainTable {...table} rows={shown} empty={rows.length === 0 ? table.empty : `Nothing matches "${find}".`} />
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
