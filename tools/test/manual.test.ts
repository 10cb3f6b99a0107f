import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from '@jest/globals';
import { workspaceRoot } from '@trimtab/testbed';
import { lexer, walkTokens } from 'marked';

const pages = globSync(['README.md', 'docs/**/*.md', 'libs/*/README.md'], { cwd: workspaceRoot });

function tokensOf(page, type) {
  const found = [];
  void walkTokens(lexer(readFileSync(join(workspaceRoot, page), 'utf8')), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

/** As GitHub names them. */
const anchorsOf = (page) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  tokensOf(page, 'link')
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => href.split('#'))
    .map(([path, anchor]) => ({ page, file: path ? join(dirname(page), path) : page, anchor }));

it('links only to files and headings that exist', () => {
  const links = pages.flatMap(linksOf);
  const isBroken = ({ file, anchor }) =>
    !existsSync(join(workspaceRoot, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  expect(links.length).toBeGreaterThan(pages.length);
  expect(links.filter(isBroken)).toEqual([]);
});

it('lists every page in the README or in the field reference', () => {
  const listed = ['README.md', ...['README.md', 'docs/reference/README.md'].flatMap(linksOf).map(({ file }) => file)];
  expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
});
