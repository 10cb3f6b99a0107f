import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { splitStatements } from './statements.ts';

const wholes = [
  'select 1',
  "insert into a values ('a;b', 'it''s;', 'back\\')",
  "select E'c\\';d''\\';', date'2027-01-01'",
  'select "a;""b"',
  'do $$ begin perform 1; end $$',
  'select $a$ $$; $b$; $a$, price$1$, $1',
  '/* a; /* nested; */ ; */ select 2',
  "-- it's; a comment\nselect 3",
  'create rule r as on update to a do also (select 1; select 2)',
  'CREATE FUNCTION f() RETURNS int BEGIN ATOMIC select 1 as end; select case when t.case then 2 end from t; END',
  'begin',
  'select größe, 名前 from "😀"',
];

test('any sequence of statements comes apart as it was put together, each with its line', async () => {
  const gap = fc.constantFrom('', ' ', '\n', '\r\n\r\n', ';\n', '\t');
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(...wholes), gap)), (parts) => {
      let sql = '';
      const expected = parts.map(([text, after]) => {
        const line = sql.split('\n').length;
        sql += `${text};${after}`;
        return { text, line };
      });
      expect(splitStatements(sql)).toMatchObject(expected);
    }),
    { seed: 15 },
  );
});

test('no text is lost, however broken the SQL', async () => {
  const piece = fc.constantFrom(...`; ' e' " $$ $a$ ( ) -- /* */ \\ \n x create begin atomic end`.split(' '), ' ');
  const essence = (text) => text.replace(/[\s;]/g, '');
  await fc.assert(
    fc.property(fc.array(piece, { size: 'medium' }), (pieces) => {
      const sql = pieces.join('');
      expect(
        essence(
          splitStatements(sql)
            .map(({ text }) => text)
            .join(''),
        ),
      ).toBe(essence(sql));
    }),
    { seed: 15, numRuns: 1000 },
  );
});

test('the head and its line pass over comments', () => {
  expect(splitStatements('\n-- commit\n/* x */\nCREATE  UNIQUE\nINDEX i on t;\n-- the end')).toMatchObject([
    { head: 'create unique index i on t', line: 2, firstWordLine: 4 },
    { head: '', text: '-- the end' },
  ]);
});
