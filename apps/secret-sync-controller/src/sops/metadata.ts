import { z } from 'zod';
import { SopsError } from './sops-error.ts';

/** Each costs a public-key operation, and the file's author chooses how many there are. */
const maxKeys = 255;

const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (Array.isArray(value) ? (value as unknown[]) : []), z.array(item).max(maxKeys));

const keyGroup = z.object({
  age: list(z.object({ recipient: z.string(), enc: z.string() })),
  pgp: list(z.object({ fp: z.string(), enc: z.string() })),
  kms: list(z.unknown()),
  gcp_kms: list(z.unknown()),
  azure_kv: list(z.unknown()),
  hc_vault: list(z.unknown()),
  hckms: list(z.unknown()),
});

const metadata = keyGroup.extend({
  key_groups: list(keyGroup),
  shamir_threshold: z.coerce.number().int().min(0).optional(),
  // sops checks the MAC against the time as Go prints it, so it takes the "+00:00" that other tools write for "Z".
  lastmodified: z.string().transform((time) => time.replace(/[+-]00:00$/, 'Z')),
  mac: z.string(),
  mac_only_encrypted: z.stringbool().default(false),
  unencrypted_suffix: z.string().default(''),
  encrypted_suffix: z.string().default(''),
  unencrypted_regex: z.string().max(4096).default(''),
  encrypted_regex: z.string().max(4096).default(''),
  unencrypted_comment_regex: z.string().default(''),
  encrypted_comment_regex: z.string().default(''),
});

export type KeyGroup = z.output<typeof keyGroup>;
export type Metadata = z.output<typeof metadata>;

export function parseMetadata(tree: unknown): Metadata {
  const parsed = metadata.safeParse(tree);
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.') ?? '';
  throw new SopsError('corrupted_file', `has missing or damaged SOPS metadata (${field}); restore it from Git`);
}

/** Dotenv files spell the tree in their keys: `age__list_0__map_enc` is `age[0].enc`. */
export function unflattenMetadata(flat: Iterable<readonly [string, string]>): unknown {
  type Branch = Record<string, unknown>;
  const newMap = (): Branch => Object.create(null) as Branch;
  const root = newMap();
  for (const [flatKey, value] of flat) {
    const [first = '', ...steps] = flatKey.split('__');
    let branch = root;
    let key = first;
    for (const step of steps) {
      const [, index, name] = /^(?:list_(\d{1,3})|map_(.+))$/.exec(step) ?? [];
      const child = (branch[key] ??= index === undefined ? newMap() : []);
      if (typeof child !== 'object' || (index ?? name) === undefined || Array.isArray(child) !== (name === undefined)) {
        throw new SopsError('corrupted_file', 'has damaged SOPS metadata; restore it from Git');
      }
      branch = child as Branch;
      key = index ?? name ?? '';
    }
    branch[key] = value;
  }
  return root;
}
