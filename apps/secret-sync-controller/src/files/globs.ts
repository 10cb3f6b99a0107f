import { RE2JS } from 're2js';

const wildcards: Partial<Record<string, string>> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

/**
 * Glob libraries compile to JavaScript's backtracking expressions, with which one tenant's `*a*a*a*a*b` could stop the
 * process. RE2 takes linear time.
 */
export function compileGlob(glob: string): (path: string) => boolean {
  const translate = (text: string): string =>
    text.replace(/\{[^{}]*\}|\*\*\/?|[*?]|[^*?{]+|\{/g, (token) => {
      if (!/^\{.*\}$/s.test(token)) return wildcards[token] ?? RE2JS.quote(token);
      return `(?:${token.slice(1, -1).split(',').map(translate).join('|')})`;
    });
  const pattern = RE2JS.compile(translate(glob));
  // Most of a repository's paths fail this cheap test.
  const parts = glob.split(/[*?{}]/);
  const [start = '', end = ''] = [parts[0], parts.at(-1)];
  return (path) => path.startsWith(start) && path.endsWith(end) && pattern.matcher(path).matches();
}
