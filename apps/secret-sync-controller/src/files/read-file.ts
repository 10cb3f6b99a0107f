import { readManifests, readWhole, type Plain } from './kustomize-inputs.ts';
import { decryptDotenv, isEncryptedDotenv } from '../sops/dotenv.ts';
import type { Keyring } from '../sops/keyring.ts';
import { SopsError } from '../sops/sops-error.ts';
import { decryptYaml, isEncryptedYaml } from '../sops/yaml.ts';
import { FileError, type Finding, type Warn } from '../formats/findings.ts';
import { flattenYaml } from '../formats/flatten-yaml.ts';
import { parseDotenv, parseProperties } from '../formats/key-value-lines.ts';
import type { Pair } from '../formats/pairs.ts';
import { decodeText, splitLines } from '../formats/text.ts';
import { parseYaml } from '../formats/yaml-documents.ts';

/** `manifests` and `whole` are inputs of Kustomize, and give their plaintext as one pair. */
export type Format = 'dotenv' | 'yaml' | 'properties' | 'manifests' | 'whole';

export interface FileReading {
  readonly file: string;
  /** Empty when the file is refused: it is taken whole or not at all. */
  readonly pairs: readonly Pair[];
  readonly warnings: readonly Finding[];
  readonly encrypted: boolean;
  readonly error?: FileError;
}

export type FileReader = (file: string, bytes: Buffer, format: Format) => Promise<FileReading>;

export function fileReader(keyring: Keyring): FileReader {
  return async (file, bytes, format) => {
    const warnings: Finding[] = [];
    const warn: Warn = (message, line, effect) => warnings.push({ file, line, message, ...effect });
    try {
      const text = decodeText(bytes);
      const { pairs, encrypted } = await readers[format](text, warn, keyring);
      // `sops encrypt file > file` leaves such a file.
      if (pairs.length === 0 && (encrypted || text.trim() === '')) {
        warn('is empty, so nothing is pruned; delete the file if its keys are to go', undefined, {
          holdsPruning: true,
        });
      }
      // Manifests may hold ciphertext for others. What reaches a Secret is checked after the build.
      if (format !== 'manifests') refuseCiphertext(pairs);
      for (const { line } of pairs.filter(({ value, disabled }) => encrypted && value === '' && !disabled)) {
        warn('the value is empty, and SOPS does not authenticate empty values', line);
      }
      return { file, pairs, warnings, encrypted };
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      return { file, pairs: [], warnings: [], encrypted: error instanceof SopsError, error };
    }
  };
}

type Parsed = Pick<FileReading, 'pairs' | 'encrypted'>;

const readers: Record<Format, (text: string, warn: Warn, keyring: Keyring) => Parsed | Promise<Parsed>> = {
  async dotenv(text, warn, keyring) {
    const encrypted = isEncryptedDotenv(text);
    return {
      encrypted,
      pairs: parseDotenv(encrypted ? await decryptDotenv(text, keyring, warn) : splitLines(text), warn),
    };
  },
  async yaml(text, warn, keyring) {
    const file = parseYaml(text);
    const encrypted = isEncryptedYaml(file);
    if (encrypted) await decryptYaml(file, keyring, warn);
    return { encrypted, pairs: flattenYaml(file, warn) };
  },
  properties(text, warn) {
    if (holdsCiphertext(text)) {
      throw new FileError('is encrypted, but properties are not kept secret; move its keys to a secrets file');
    }
    return { encrypted: false, pairs: parseProperties(splitLines(text), warn) };
  },
  manifests: (...input) => readManifests(...input).then(asOnePair),
  whole: (...input) => readWhole(...input).then(asOnePair),
};

function asOnePair({ text, encrypted }: Plain): Parsed {
  return { encrypted, pairs: [{ key: '', value: text }] };
}

export function holdsCiphertext(value: string): boolean {
  return value.includes('ENC[AES256_GCM,');
}

function refuseCiphertext(pairs: readonly Pair[]): void {
  const sealed = pairs.find(({ value }) => holdsCiphertext(value));
  if (sealed === undefined) return;
  throw new FileError(
    'the value is still SOPS ciphertext: its metadata is lost, or it was encrypted twice',
    sealed.line,
  );
}
