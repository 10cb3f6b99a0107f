// The rule of a NAPTR record (RFC 3402, section 3.2). BIND refuses a whole transfer for one that it cannot compile.

const RULE = /^([^\d\\i\0])((?:\\[^\0]|(?!\1)[^\\\0])+)\1((?:\\[^\0]|(?!\1)[^\\\0])*)\1i*$/;
const CLASS = /\[:(?:alnum|alpha|blank|cntrl|digit|graph|lower|print|punct|space|upper|xdigit):\]/g;
const BRACKETS = /\[\^?-?(?:\w-\w|[^\][\\-])+-?\]/g;
const BOUNDS = /\{\d\d?(?:,\d{0,2})?\}/g;
/** What is left of a bracket, a bound or an escape that was not understood, a repeat of nothing, or an empty alternative. */
const NOT_POSIX = /[\\[{]|(^|[(|^$*+?])[*+?]|(^|[(|])\||\|(\)|$)/;

/** How many groups the pattern has, or nothing unless it is valid both in POSIX and in JavaScript. */
function groupsIn(pattern: string): number | undefined {
  const plain = pattern.replaceAll(CLASS, ' ').replaceAll(/\\\D/g, ' ');
  const outline = plain.replaceAll(BRACKETS, 'x').replaceAll(BOUNDS, '+');
  try {
    // It is compiled for its order of ranges and its parentheses, and never run.
    return NOT_POSIX.test(outline) || !new RegExp(plain).source ? undefined : outline.split('(').length - 1;
  } catch {
    return undefined;
  }
}

export function substitutionProblem(rule: string): string | undefined {
  if (rule === '') return undefined;
  const [, , pattern, replacement = ''] = RULE.exec(rule) ?? [];
  if (pattern === undefined) return 'its rule must have the form !pattern!replacement!';
  const groups = groupsIn(pattern);
  if (groups === undefined) return 'its pattern is not a POSIX extended regular expression';
  const isMissing = ([, next = '']: RegExpMatchArray): boolean => next === '0' || Number(next) > groups;
  return replacement.matchAll(/\\([^])/g).some(isMissing)
    ? 'its replacement names a group that the pattern lacks'
    : undefined;
}
