// Splits SQL into statements where psql would. The history table stores a file as its statements.

export interface Statement {
  /** With the comments before it, and without its semicolon. */
  text: string;
  /** Where the text begins. */
  line: number;
  /** Where its first word is. */
  firstWordLine: number;
  /** Its first words in lower case, with a space between them. Empty for a statement that is only comments. */
  head: string;
}

const wordsInHead = 8;
const letter = String.raw`a-z_\u0080-\uffff`;
const tokenStart = String.raw`--|/\*|e'|[${letter}][${letter}\d$]*|\$(?:[${letter}][${letter}\d]*)?\$|['"();.]`;

export function countOf(character: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count += 1;
  return count;
}

/** What is never closed lasts to the end, and Postgres then names the mistake. */
function after(sql: string, closing: string, from: number): number {
  const at = sql.indexOf(closing, from);
  return at < 0 ? sql.length : at + closing.length;
}

/** For an ending that other marks can put off. `depthAfter` gives what each mark adds to the depth. */
function afterNested(sql: string, marks: RegExp, from: number, depthAfter: Record<string, number>): number {
  marks.lastIndex = from;
  for (let depth = 1; depth > 0;) {
    const mark = marks.exec(sql);
    if (!mark) return sql.length;
    depth += depthAfter[mark[0]] ?? 0;
  }
  return marks.lastIndex;
}

/** Where the comment, string or quoted name ends that this token opens, or nothing if it opens none. */
function endOfQuoted(sql: string, token: string, from: number): number | undefined {
  if (token === '--') return after(sql, '\n', from);
  if (token === '/*') return afterNested(sql, /\/\*|\*\//g, from, { '/*': 1, '*/': -1 });
  if (token.toLowerCase() === "e'") return afterNested(sql, /\\[^]|''|'/g, from, { "'": -1 });
  return /^['"$]/.test(token) ? after(sql, token, from) : undefined;
}

/** The end of the statement that begins at `start`, where its first word is, and its head. */
function scan(sql: string, tokens: RegExp, start: number): { end: number; firstWord: number; head: string } {
  const words: string[] = [];
  let [firstWord, parentheses, blocks, previous] = [start, 0, 0, ''];
  tokens.lastIndex = start;
  for (let match = tokens.exec(sql); match; match = tokens.exec(sql)) {
    const quotedUntil = endOfQuoted(sql, match[0], tokens.lastIndex);
    if (quotedUntil !== undefined) tokens.lastIndex = quotedUntil;
    const token = match[0].toLowerCase();
    if (token === '--' || token === '/*') continue;
    if (token === ';' && parentheses <= 0 && blocks === 0)
      return { end: match.index, firstWord, head: words.join(' ') };
    if (words.length === 0) firstWord = match.index;
    if (words.length < wordsInHead) words.push(token);
    parentheses += Number(token === '(') - Number(token === ')');
    // The body of a function in standard SQL has semicolons outside any quotes, and ends with END, as CASE does.
    const isKeyword = previous !== '.' && previous !== 'as';
    if (token === 'atomic' && previous === 'begin' && words[0] === 'create') blocks += 1;
    else if (blocks > 0 && isKeyword) blocks += Number(token === 'case') - Number(token === 'end');
    previous = token;
  }
  return { end: sql.length, firstWord, head: words.join(' ') };
}

export function splitStatements(sql: string): Statement[] {
  const tokens = new RegExp(tokenStart, 'gi');
  const statements: Statement[] = [];
  for (let [start, line] = [0, 1]; start < sql.length;) {
    const { end, firstWord, head } = scan(sql, tokens, start);
    const whole = sql.slice(start, end);
    const text = whole.trim();
    const lineAt = (offset: number): number => line + countOf('\n', whole.slice(0, offset));
    const indent = whole.length - whole.trimStart().length;
    if (text !== '')
      statements.push({ text, head, line: lineAt(indent), firstWordLine: lineAt(Math.max(indent, firstWord - start)) });
    [start, line] = [end + 1, lineAt(whole.length)];
  }
  return statements;
}
