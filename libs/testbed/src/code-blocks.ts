import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lexer, type MarkedToken } from 'marked';

export const workspaceRoot: string = join(import.meta.dirname, '..', '..', '..');

export interface CodeBlock {
  /** The nearest heading above it. */
  heading: string;
  language: string;
  text: string;
}

/** The fenced blocks of a page, given by its path in the workspace, so that tests run what readers see. */
export function codeBlocks(page: string, language?: string): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  let heading = '';
  const visit = (token: MarkedToken): void => {
    if (token.type === 'heading') heading = token.text;
    if (token.type === 'code') blocks.push({ heading, language: token.lang ?? '', text: `${token.text}\n` });
    if (token.type === 'list') for (const item of token.items) (item.tokens as MarkedToken[]).forEach(visit);
  };
  (lexer(readFileSync(join(workspaceRoot, page), 'utf8')) as MarkedToken[]).forEach(visit);
  const chosen = blocks.filter((block) => language === undefined || block.language === language);
  if (chosen.length === 0) throw new Error(`${page} has no ${language ?? 'code'} block`);
  return chosen;
}
