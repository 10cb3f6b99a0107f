import type { Finding } from '../formats/findings.ts';
import type { Pair } from '../formats/pairs.ts';

/** A key with the prefix that its name gets, and where it was written. */
export interface Entry extends Pair {
  readonly prefix: string;
  readonly file?: string;
  /** The value is a JSON object, and equals any other spelling of that object. */
  readonly json?: boolean;
  /** For a key of `secrets.files`. */
  readonly placement?: Placement;
}

interface Placement {
  /** The rule's template, filled in. */
  readonly name: string;
  /** The rule has a template of its own. */
  readonly isNamed: boolean;
  /** All keys of the file or manifest make one secret. */
  readonly isGrouped: boolean;
}

/** A file that could not be used, and as many of its keys as can be made out. */
export interface RefusedFile {
  readonly file: string;
  readonly prefix: string;
  readonly keys: readonly string[];
}

/** What a source holds. With any error it is a partial view, from which nothing may be pruned. */
export interface Content {
  readonly secrets: readonly Entry[];
  readonly properties: readonly Entry[];
  readonly warnings: readonly Finding[];
  readonly errors: readonly Finding[];
  /** The prefixes of which a properties file was refused. */
  readonly incompleteBundles: readonly string[];
  readonly refusedFiles: readonly RefusedFile[];
  /** A file was refused for a cause that may pass with no new commit. */
  readonly mayPass?: boolean;
}

export const noContent: Content = {
  secrets: [],
  properties: [],
  warnings: [],
  errors: [],
  incompleteBundles: [],
  refusedFiles: [],
};

export function joinContents(contents: readonly Partial<Content>[]): Content {
  return {
    secrets: contents.flatMap(({ secrets = [] }) => secrets),
    properties: contents.flatMap(({ properties = [] }) => properties),
    warnings: contents.flatMap(({ warnings = [] }) => warnings),
    errors: contents.flatMap(({ errors = [] }) => errors),
    incompleteBundles: contents.flatMap(({ incompleteBundles = [] }) => incompleteBundles),
    refusedFiles: contents.flatMap(({ refusedFiles = [] }) => refusedFiles),
  };
}
