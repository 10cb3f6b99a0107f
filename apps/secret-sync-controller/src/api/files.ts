import { textMatching } from '@trimtab/reconcile-kit';
import { z } from 'zod';

export const quotes = z
  .enum(['keep', 'strip'])
  .optional()
  .describe('`strip` reads dotenv files as Compose does: quotes, escapes, comments and values of several lines.');

export const fileRule = z.object({
  path: z.string().min(1).max(512).describe('A glob from `basePath`, with `*`, `**`, `?` and `{a,b}`.'),
  format: z.enum(['yaml', 'json', 'dotenv', 'ini', 'binary']).optional().describe("Default: by the file's extension."),
  name: textMatching(
    /^([A-Za-z0-9_./-]|\{(path|stem|name|key)\})+$/,
    'must be letters, digits, "_./-" and the placeholders {path}, {stem}, {name} and {key}',
  )
    .max(255)
    .optional()
    .describe(
      'A template with `{path}`, `{stem}`, `{name}` and `{key}`. Default: `{name}-{key}`, or `{name}` for a whole file.',
    ),
  groupBy: z.enum(['key', 'file']).optional().describe('`file` makes one secret of all keys of a file or manifest.'),
  quotes,
});

export type FileRule = z.output<typeof fileRule>;
