import { posix } from 'node:path';
import type { Files } from '@trimtab/flux-sources';
import { parse } from 'yaml';
import { FileError, type Finding } from '../formats/findings.ts';
import type { FileReader, Format } from '../files/read-file.ts';
import { decodeText } from '../formats/text.ts';
import { parseYaml } from '../formats/yaml-documents.ts';
import { localizeKustomization, type Role } from './kustomization.ts';

const kustomizationNames = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const formats: Record<Role, Format | undefined> = {
  resource: 'manifests',
  env: 'dotenv',
  value: 'whole',
  other: undefined,
};
/** Kustomize takes a longer line for the end of the file, and says nothing. */
const maxEnvLineBytes = 65_000;
/** A base is built once for each path that leads to it, so a few folders can stand for millions of builds. */
const maxVisits = 1000;

/** The files that one kustomization reaches, checked and decrypted, as kustomize should find them. */
export class Stage {
  readonly staged = new Map<string, string | Buffer>();
  readonly errors: Finding[] = [];
  warnings: readonly Finding[] = [];
  readonly #files: Files;
  readonly #read: FileReader;
  readonly #seen = new Set<string>();
  #visits = 0;

  constructor(files: Files, read: FileReader) {
    this.#files = files;
    this.#read = read;
  }

  kustomizationIn(folder: string): string | undefined {
    return kustomizationNames.map((name) => posix.join(folder, name)).find((path) => this.#files.read(path));
  }

  async addKustomization(file: string, ancestors: readonly string[] = []): Promise<void> {
    const folder = posix.dirname(file);
    const steps: (() => Promise<void>)[] = [];
    const localize = (typed: string, role: Role | 'inline'): string => {
      // Kustomize takes an inline patch that it cannot parse for a path.
      if (role === 'inline') {
        const name = `${file}, patch ${steps.length}`;
        steps.push(() => this.#addInput(name, 'resource', Buffer.from(typed)));
        return `./${posix.basename(stagedPath(name, 'resource'))}`;
      }
      const path = posix.join(folder, typed);
      const base = role === 'resource' ? this.kustomizationIn(path) : undefined;
      const escapes = posix.isAbsolute(typed) || typed.includes('://') || `${path}/`.startsWith('../');
      if (escapes || (base === undefined && this.#files.read(path) === undefined)) {
        throw new FileError(
          `names ${typed.replace(/\/\/[^/]*@/, '//')}, which is not in the source; remote files and links are not followed`,
        );
      }
      if (base !== undefined && [...ancestors, file].includes(base)) throw new FileError(`includes itself by ${typed}`);
      steps.push(() => (base ? this.addKustomization(base, [...ancestors, file]) : this.#addInput(path, role)));
      return `./${posix.relative(folder, base ? path : stagedPath(path, role))}`;
    };
    await this.#reporting(file, async () => {
      if (++this.#visits > maxVisits) throw new FileError(`is one of more than ${maxVisits} kustomizations to build`);
      this.staged.set(file, JSON.stringify(localizeKustomization(this.#parse(file), localize)));
      for (const step of steps) if (this.#visits <= maxVisits) await step();
    });
  }

  #parse(file: string): unknown {
    const text = decodeText(this.#files.read(file) ?? Buffer.alloc(0));
    parseYaml(text);
    try {
      return parse(text, { merge: true, logLevel: 'error' });
    } catch {
      throw new FileError('has several documents, a repeated key or a bad alias');
    }
  }

  async #addInput(file: string, role: Role, inline?: Buffer): Promise<void> {
    const target = stagedPath(file, role);
    if (this.#seen.has(target)) return;
    this.#seen.add(target);
    const bytes = inline ?? this.#files.read(file) ?? Buffer.alloc(0);
    const format = formats[role];
    await this.#reporting(file, async () => {
      if (format === undefined) return void this.staged.set(target, bytes);
      const { pairs, warnings, error } = await this.#read(file, bytes, format);
      if (error) throw error;
      this.warnings = this.warnings.concat(warnings);
      const lines = pairs
        .filter(({ disabled }) => !disabled)
        .map(({ key, value, line }) => {
          if (role !== 'env') return value;
          if (Buffer.byteLength(key + value) > maxEnvLineBytes)
            throw new FileError('is too long for kustomize; use "files"', line);
          return `${key}=${value}\n`;
        });
      this.staged.set(target, lines.join(''));
    });
  }

  async #reporting(file: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.errors.push({ file, line: error.line, message: error.message });
    }
  }
}

/** One file may serve in two roles, and no input may take the place of a checked kustomization. */
function stagedPath(path: string, role: Role): string {
  return `${path}.${role}`;
}
